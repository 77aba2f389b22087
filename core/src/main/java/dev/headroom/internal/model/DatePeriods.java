package dev.headroom.internal.model;

import dev.headroom.Window;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;

/** Days, weeks, months and years. Period 0 is the first that starts on or after the anchor. */
final class DatePeriods implements Periods {
  private final Window window;

  /** The first day of period 0. */
  private final LocalDate origin;

  DatePeriods(Window window) {
    this.window = window;
    LocalDate near = startNear(anchor(), 0);
    origin = near.isBefore(anchor()) ? startNear(anchor(), 1) : near;
  }

  @Override
  public Window window() {
    return window;
  }

  @Override
  public Period periodOf(Instant instant) {
    long number = numberOf(LocalDate.ofInstant(instant, window.zone()));
    Period period = period(firstDay(number), number);
    // The start time, or a change of the clocks, can put the instant in a neighbour of its date's.
    while (instant.isBefore(period.start()) || !instant.isBefore(period.end())) {
      number += instant.isBefore(period.start()) ? -1 : 1;
      period = period(firstDay(number), number);
    }
    return period;
  }

  @Override
  public Period labelled(String label) {
    LocalDate first = LocalDate.parse(label);
    return period(first, numberOf(first));
  }

  @Override
  public long startsBetween(Instant from, Instant to) {
    return numberOf(LocalDate.parse(periodOf(to).label()))
        - numberOf(LocalDate.parse(periodOf(from).label()));
  }

  @Override
  public Instant latestEnd(String label) {
    return firstDay(numberOf(LocalDate.parse(label)) + 1)
        .atTime(window.startTime())
        .toInstant(ZoneOffset.MIN);
  }

  @Override
  public String labelBefore(Instant now) {
    long longest =
        switch (window.unit()) {
          case WEEK -> 7;
          case MONTH -> 31;
          case YEAR -> 366;
          default -> 1;
        };
    return LocalDate.ofInstant(now, ZoneOffset.MIN)
        .minusDays(1 + longest * window.multiple())
        .toString();
  }

  private Period period(LocalDate first, long number) {
    return new Period(first.toString(), startOn(first), startOn(firstDay(number + 1)));
  }

  /** Returns the number of the last period that starts on or before the date. */
  private long numberOf(LocalDate date) {
    long days = date.toEpochDay() - origin.toEpochDay();
    long units =
        switch (window.unit()) {
          case WEEK -> Math.floorDiv(days, 7);
          case MONTH ->
              date.getLong(ChronoField.PROLEPTIC_MONTH)
                  - origin.getLong(ChronoField.PROLEPTIC_MONTH);
          case YEAR -> date.getYear() - origin.getYear();
          default -> days;
        };
    long number = Math.floorDiv(units, window.multiple());
    return firstDay(number).isAfter(date) ? number - 1 : number;
  }

  private LocalDate firstDay(long number) {
    return startNear(origin, number * window.multiple());
  }

  /** Returns the day on which a unit starts, in the date's week, month or year or so many later. */
  private LocalDate startNear(LocalDate date, long later) {
    int day = window.startDay().orElse(anchor().getDayOfMonth());
    return switch (window.unit()) {
      case WEEK -> {
        DayOfWeek usual = window.anchor().map(LocalDate::getDayOfWeek).orElse(DayOfWeek.MONDAY);
        yield date.plusWeeks(later).with(DayOfWeek.of(window.startDay().orElse(usual.getValue())));
      }
      case MONTH -> dayOrLast(YearMonth.from(date).plusMonths(later), day);
      case YEAR -> {
        Month month = window.startMonth().orElse(anchor().getMonth());
        yield dayOrLast(YearMonth.of(date.getYear(), month).plusYears(later), day);
      }
      default -> date.plusDays(later);
    };
  }

  private static LocalDate dayOrLast(YearMonth month, int day) {
    return month.atDay(Math.min(day, month.lengthOfMonth()));
  }

  private Instant startOn(LocalDate date) {
    LocalDateTime start = date.atTime(window.startTime());
    ZoneOffsetTransition shift = window.zone().getRules().getTransition(start);
    // atZone would move a skipped time on by the length of the gap.
    return shift != null && shift.isGap()
        ? shift.getInstant()
        : start.atZone(window.zone()).toInstant();
  }
}
