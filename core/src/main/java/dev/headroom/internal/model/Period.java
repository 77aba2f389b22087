package dev.headroom.internal.model;

import dev.headroom.Window;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * One occurrence of a window.
 *
 * @param label what tells it from the others of its unit: its first local date or, for a minute or
 *     an hour, the instant at which it would begin on a clock that never shifts
 * @param start its first instant
 * @param end the instant at which the next one begins
 */
public record Period(String label, Instant start, Instant end) {
  /** Returns the occurrence of a calendar window that contains the instant. */
  public static Period of(Window window, Instant instant) {
    if (isByClock(window)) {
      return byClock(instant, clockUnit(window), window.zone());
    }
    LocalDate first = firstOnOrBefore(window, LocalDate.ofInstant(instant, window.zone()));
    Period period = byDate(window, first);
    // The start time, or a change of the clocks, can put the instant in a neighbour of its date's.
    while (instant.isBefore(period.start)) {
      first = firstOnOrBefore(window, first.minusDays(1));
      period = byDate(window, first);
    }
    while (!instant.isBefore(period.end)) {
      first = firstAfter(window, first);
      period = byDate(window, first);
    }
    return period;
  }

  boolean contains(long time) {
    return Micros.of(start) <= time && time < Micros.of(end);
  }

  Window.Span span() {
    return new Window.Span(start, end);
  }

  static Period labelled(Window window, String label) {
    if (!isByClock(window)) {
      return byDate(window, LocalDate.parse(label));
    }
    Period period = of(window, Instant.parse(label));
    if (period.label.equals(label)) {
      return period;
    }
    // One that a shift of the clocks has begun late is labelled with a time in the one before.
    Period next = of(window, period.end);
    return next.label.equals(label) ? next : period;
  }

  /** Returns the end of the counter's window in the zone that placed it, or never. */
  public static long endOf(CounterId counter) {
    return counter.hasWindows()
        ? Micros.of(labelled(Calendars.windowOf(counter, counter.zone()), counter.window()).end)
        : Micros.NEVER;
  }

  /**
   * Returns when the counter's window has ended in every zone, any of which a request may bring.
   */
  public static Instant latestEnd(CounterId counter) {
    Window window = Calendars.windowOf(counter, counter.zone());
    return isByClock(window)
        ? Instant.parse(counter.window()).plus(1, clockUnit(window))
        : firstAfter(window, LocalDate.parse(counter.window()))
            .atTime(window.startTime())
            .toInstant(ZoneOffset.MIN);
  }

  /** Returns a text that sorts before the label of this unit's present window, in any zone. */
  public static String labelBefore(Window window, Instant now) {
    return isByClock(window)
        ? now.minus(1, clockUnit(window)).truncatedTo(ChronoUnit.SECONDS).toString()
        : LocalDate.ofInstant(now, ZoneOffset.MIN).minusDays(1 + longestInDays(window)).toString();
  }

  private static int longestInDays(Window window) {
    return switch (window.unit()) {
      case WEEK -> 7;
      case MONTH -> 31;
      case YEAR -> 366;
      default -> 1;
    };
  }

  private static boolean isByClock(Window window) {
    return window.unit() == Window.Unit.MINUTE || window.unit() == Window.Unit.HOUR;
  }

  private static ChronoUnit clockUnit(Window window) {
    return window.unit() == Window.Unit.MINUTE ? ChronoUnit.MINUTES : ChronoUnit.HOURS;
  }

  private static LocalDate firstOnOrBefore(Window window, LocalDate date) {
    LocalDate first = firstNear(window, date, 0);
    return first.isAfter(date) ? firstNear(window, date, -1) : first;
  }

  private static LocalDate firstAfter(Window window, LocalDate date) {
    LocalDate first = firstNear(window, date, 0);
    return first.isAfter(date) ? first : firstNear(window, date, 1);
  }

  /**
   * Returns the day on which a window begins, in the date's week, month or year or so many later.
   */
  private static LocalDate firstNear(Window window, LocalDate date, int later) {
    int day = window.startDay().orElse(1);
    return switch (window.unit()) {
      case WEEK -> date.plusWeeks(later).with(DayOfWeek.of(day));
      case MONTH -> dayOrLast(YearMonth.from(date).plusMonths(later), day);
      case YEAR ->
          dayOrLast(
              YearMonth.of(date.getYear() + later, window.startMonth().orElse(Month.JANUARY)), day);
      default -> date.plusDays(later);
    };
  }

  private static LocalDate dayOrLast(YearMonth month, int day) {
    return month.atDay(Math.min(day, month.lengthOfMonth()));
  }

  private static Period byDate(Window window, LocalDate first) {
    return new Period(
        first.toString(), startOn(window, first), startOn(window, firstAfter(window, first)));
  }

  private static Instant startOn(Window window, LocalDate date) {
    LocalDateTime start = date.atTime(window.startTime());
    ZoneOffsetTransition shift = window.zone().getRules().getTransition(start);
    // atZone would move a skipped time on by the length of the gap.
    return shift != null && shift.isGap()
        ? shift.getInstant()
        : start.atZone(window.zone()).toInstant();
  }

  private static Period byClock(Instant instant, ChronoUnit length, ZoneId zone) {
    Instant start = instant.atZone(zone).toOffsetDateTime().truncatedTo(length).toInstant();
    Instant end = start.plus(1, length);
    // A zone that shifts by part of an hour cuts short the hours on both sides of the shift.
    ZoneOffsetTransition last = zone.getRules().previousTransition(instant.plusNanos(1));
    ZoneOffsetTransition next = zone.getRules().nextTransition(instant);
    return new Period(
        start.toString(),
        cuts(last, start, length) ? last.getInstant() : start,
        cuts(next, start, length) ? next.getInstant() : end);
  }

  private static boolean cuts(
      @Nullable ZoneOffsetTransition shift, Instant start, ChronoUnit length) {
    return shift != null
        && shift.getInstant().isAfter(start)
        && shift.getInstant().isBefore(start.plus(1, length))
        && shift.getDuration().toSeconds() % length.getDuration().toSeconds() != 0;
  }
}
