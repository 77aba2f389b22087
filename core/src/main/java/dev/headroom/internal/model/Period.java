package dev.headroom.internal.model;

import dev.headroom.Window;
import dev.headroom.spi.CounterId;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;
import java.util.Locale;

/**
 * One occurrence of a window.
 *
 * @param label what tells it from the others of its unit: its first local date or, for a minute or
 *     an hour, its first instant
 * @param start its first instant
 * @param end the instant at which the next one begins
 */
public record Period(String label, Instant start, Instant end) {
  /** Returns the occurrence that contains the instant. */
  public static Period of(Window window, Instant instant) {
    ZoneId zone = window.zone();
    LocalDate date = LocalDate.ofInstant(instant, zone);
    ChronoUnit length = lengthOf(window.unit());
    return switch (window.unit()) {
      case MINUTE, HOUR -> byClock(instant, length, zone);
      case DAY -> byDate(date, length, zone);
      case WEEK ->
          byDate(date.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY)), length, zone);
      case MONTH -> byDate(date.withDayOfMonth(1), length, zone);
      case YEAR -> byDate(date.withDayOfYear(1), length, zone);
    };
  }

  /**
   * Returns when the counter's window has ended in every zone, any of which a request may bring.
   */
  public static Instant latestEnd(CounterId counter) {
    ChronoUnit length = lengthOf(unitOf(counter));
    return length.isDateBased()
        ? byDate(LocalDate.parse(counter.window()), length, ZoneOffset.MIN).end
        : Instant.parse(counter.window()).plus(1, length);
  }

  static Window.Unit unitOf(CounterId counter) {
    return Window.Unit.valueOf(counter.kind().toUpperCase(Locale.ROOT));
  }

  private static ChronoUnit lengthOf(Window.Unit unit) {
    return switch (unit) {
      case MINUTE -> ChronoUnit.MINUTES;
      case HOUR -> ChronoUnit.HOURS;
      case DAY -> ChronoUnit.DAYS;
      case WEEK -> ChronoUnit.WEEKS;
      case MONTH -> ChronoUnit.MONTHS;
      case YEAR -> ChronoUnit.YEARS;
    };
  }

  private static Period byDate(LocalDate first, ChronoUnit length, ZoneId zone) {
    return new Period(
        first.toString(),
        first.atStartOfDay(zone).toInstant(),
        first.plus(1, length).atStartOfDay(zone).toInstant());
  }

  private static Period byClock(Instant instant, ChronoUnit length, ZoneId zone) {
    Instant start = instant.atZone(zone).toOffsetDateTime().truncatedTo(length).toInstant();
    Instant end = start.plus(1, length);
    // A zone that shifts by part of an hour cuts the hour short.
    ZoneOffsetTransition shift = zone.getRules().nextTransition(instant);
    if (shift != null
        && shift.getInstant().isBefore(end)
        && shift.getDuration().toSeconds() % length.getDuration().toSeconds() != 0) {
      end = shift.getInstant();
    }
    return new Period(start.toString(), start, end);
  }
}
