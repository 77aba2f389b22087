package dev.headroom;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneOffsetTransition;

/**
 * The calendar period after which a limit starts again.
 *
 * @param unit how long the period is
 * @param zone whose calendar it follows
 */
public record Window(Unit unit, ZoneId zone) {
  /** The length of a window. */
  public enum Unit {
    MINUTE(ChronoUnit.MINUTES),
    HOUR(ChronoUnit.HOURS),
    DAY(ChronoUnit.DAYS),
    WEEK(ChronoUnit.WEEKS),
    MONTH(ChronoUnit.MONTHS),
    YEAR(ChronoUnit.YEARS);

    private final ChronoUnit length;

    Unit(ChronoUnit length) {
      this.length = length;
    }
  }

  /**
   * One occurrence of a window.
   *
   * @param number what tells it from the others of its unit: its first local date as an epoch day,
   *     or, for a minute or an hour, its first epoch second
   * @param end the instant at which the next one begins
   */
  public record Period(long number, Instant end) {}

  public Window {
    requireNonNull(unit, "unit");
    requireNonNull(zone, "zone");
  }

  public static Window minute(ZoneId zone) {
    return new Window(Unit.MINUTE, zone);
  }

  /** An hour that the clocks repeat is two windows. */
  public static Window hour(ZoneId zone) {
    return new Window(Unit.HOUR, zone);
  }

  /** A local date, whether it has 23, 24 or 25 hours. */
  public static Window day(ZoneId zone) {
    return new Window(Unit.DAY, zone);
  }

  /** Monday to Sunday. */
  public static Window week(ZoneId zone) {
    return new Window(Unit.WEEK, zone);
  }

  public static Window month(ZoneId zone) {
    return new Window(Unit.MONTH, zone);
  }

  public static Window year(ZoneId zone) {
    return new Window(Unit.YEAR, zone);
  }

  /** Returns the occurrence that contains the instant. */
  public Period at(Instant instant) {
    return unit.length.isTimeBased() ? byClock(instant) : byDate(instant);
  }

  private Period byDate(Instant instant) {
    LocalDate date = LocalDate.ofInstant(instant, zone);
    LocalDate first =
        switch (unit) {
          case WEEK -> date.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
          case MONTH -> date.withDayOfMonth(1);
          case YEAR -> date.withDayOfYear(1);
          default -> date;
        };
    return new Period(
        first.toEpochDay(), first.plus(1, unit.length).atStartOfDay(zone).toInstant());
  }

  private Period byClock(Instant instant) {
    Instant start = instant.atZone(zone).toOffsetDateTime().truncatedTo(unit.length).toInstant();
    Instant end = start.plus(1, unit.length);
    // A zone that shifts by part of an hour cuts the hour short.
    ZoneOffsetTransition shift = zone.getRules().nextTransition(instant);
    if (shift != null
        && shift.getInstant().isBefore(end)
        && shift.getDuration().toSeconds() % unit.length.getDuration().toSeconds() != 0) {
      end = shift.getInstant();
    }
    return new Period(start.getEpochSecond(), end);
  }
}
