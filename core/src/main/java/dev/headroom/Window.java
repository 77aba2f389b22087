package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.Durations;
import dev.headroom.internal.model.Calendars;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The span of time over which a {@link Limit} counts. With a calendar window, all that was used
 * becomes available again when the window ends. With a {@linkplain #rolling rolling} one, each
 * amount does so a fixed time after it was taken.
 */
public final class Window {
  /** The kind of a window. */
  public enum Unit {
    /** See {@link Window#minute}. */
    MINUTE,
    /** See {@link Window#hour}. */
    HOUR,
    /** See {@link Window#day}. */
    DAY,
    /** See {@link Window#week}. */
    WEEK,
    /** See {@link Window#month}. */
    MONTH,
    /** See {@link Window#year}. */
    YEAR,
    /** No calendar: see {@link Window#rolling}. */
    ROLLING
  }

  /**
   * One occurrence of a calendar window.
   *
   * @param start its first instant
   * @param end the instant at which the next one begins
   */
  public record Span(Instant start, Instant end) {}

  private static final Duration MIN_LENGTH = Duration.ofSeconds(1);
  private static final Duration MAX_LENGTH = Duration.ofDays(366);
  private static final Duration MAX_CALENDAR_LENGTH = ChronoUnit.CENTURIES.getDuration();
  private static final int LAST_DAY = 31;
  private static final int LAST_YEAR = 9_998;

  private final Unit unit;
  private final ZoneId zone;
  private final LocalTime startTime;
  private final OptionalInt startDay;
  private final Optional<Month> startMonth;
  private final Optional<Duration> length;
  private final int multiple;
  private final Optional<LocalDate> anchor;

  /**
   * A calendar window that starts at midnight, on a Monday or on the first of its month or year.
   */
  public Window(Unit unit, ZoneId zone) {
    this(
        requireNonNull(unit, "unit"),
        requireNonNull(zone, "zone"),
        LocalTime.MIDNIGHT,
        OptionalInt.empty(),
        Optional.empty(),
        Optional.empty(),
        1,
        Optional.empty());
    if (unit == Unit.ROLLING) {
      throw new IllegalArgumentException("A rolling window needs a length; use Window.rolling");
    }
  }

  private Window(
      Unit unit,
      ZoneId zone,
      LocalTime startTime,
      OptionalInt startDay,
      Optional<Month> startMonth,
      Optional<Duration> length,
      int multiple,
      Optional<LocalDate> anchor) {
    this.unit = unit;
    this.zone = zone;
    this.startTime = startTime;
    this.startDay = startDay;
    this.startMonth = startMonth;
    this.length = length;
    this.multiple = multiple;
    this.anchor = anchor;
  }

  /** A minute, by the zone's clocks. */
  public static Window minute(ZoneId zone) {
    return new Window(Unit.MINUTE, zone);
  }

  /**
   * An hour, by the zone's clocks. If the clocks are put back, the repeated hour is a second
   * window.
   */
  public static Window hour(ZoneId zone) {
    return new Window(Unit.HOUR, zone);
  }

  /** A day in the zone, whether it has 23, 24 or 25 hours. */
  public static Window day(ZoneId zone) {
    return new Window(Unit.DAY, zone);
  }

  /** A week, from Monday unless {@link #startingOn(DayOfWeek)} says otherwise. */
  public static Window week(ZoneId zone) {
    return new Window(Unit.WEEK, zone);
  }

  /** A month, from its first day unless {@link #startingOn(int)} says otherwise. */
  public static Window month(ZoneId zone) {
    return new Window(Unit.MONTH, zone);
  }

  /** A year, from 1 January unless {@link #startingOn(MonthDay)} says otherwise. */
  public static Window year(ZoneId zone) {
    return new Window(Unit.YEAR, zone);
  }

  /**
   * A window that admits no more than the limit in any span of this length: 1 second to 366 days. A
   * limit of the same name with another length has separate counters.
   *
   * <p>An amount becomes available again {@code length} after it was taken, and never sooner. To
   * keep a counter small, Headroom cuts time into slots of 1% of the length. Uses that share a slot
   * are stored as one sum, and may become available up to one slot late.
   */
  public static Window rolling(Duration length) {
    Durations.wholeMicros("length", length, MIN_LENGTH, MAX_LENGTH);
    return new Window(
        Unit.ROLLING,
        ZoneOffset.UTC,
        LocalTime.MIDNIGHT,
        OptionalInt.empty(),
        Optional.empty(),
        Optional.of(length),
        1,
        Optional.empty());
  }

  /**
   * Returns this day, week, month or year with another local start time. If the clocks skip or
   * repeat that time, the window starts at the first instant at or after it.
   */
  @CheckReturnValue
  public Window startingAt(LocalTime time) {
    require("startingAt", Unit.DAY, Unit.WEEK, Unit.MONTH, Unit.YEAR);
    if (!requireNonNull(time, "time").withNano(0).equals(time)) {
      throw new IllegalArgumentException("time must be whole seconds, not " + time);
    }
    return new Window(unit, zone, time, startDay, startMonth, length, multiple, anchor);
  }

  /** Returns this week with another first day. */
  @CheckReturnValue
  public Window startingOn(DayOfWeek day) {
    require("startingOn with a day of the week", Unit.WEEK);
    return on(requireNonNull(day, "day").getValue(), Optional.empty());
  }

  /**
   * Returns this month with another first day: 1 to 31. In a month that is too short for that day,
   * the window starts on the last day.
   */
  @CheckReturnValue
  public Window startingOn(int dayOfMonth) {
    require("startingOn with a day of the month", Unit.MONTH);
    if (dayOfMonth < 1 || dayOfMonth > LAST_DAY) {
      throw new IllegalArgumentException("dayOfMonth must be 1 to 31, not " + dayOfMonth);
    }
    return on(dayOfMonth, Optional.empty());
  }

  /**
   * Returns this year with another first day. In a year without 29 February, that day means the
   * 28th.
   */
  @CheckReturnValue
  public Window startingOn(MonthDay day) {
    require("startingOn with a month and a day", Unit.YEAR);
    return on(requireNonNull(day, "day").getDayOfMonth(), Optional.of(day.getMonth()));
  }

  /**
   * Returns a calendar window that is {@code multiple} times as long as this one, up to 100 years.
   * Counting begins with the first window of this unit that starts in 1970. So quarters begin in
   * January, and 5-minute windows on the hour. A limit of the same name with another multiple has
   * separate counters.
   */
  @CheckReturnValue
  public Window times(int multiple) {
    return counted(multiple, Optional.empty());
  }

  /**
   * As {@link #times(int)}, but counted from the anchor: one window starts on that date, and the
   * others lie before and after it. If {@code startingOn} names another day, that window starts on
   * the first such day after the anchor. A limit of the same name with another anchor has separate
   * counters.
   */
  @CheckReturnValue
  public Window times(int multiple, LocalDate anchor) {
    if (requireNonNull(anchor, "anchor").getYear() < 1 || anchor.getYear() > LAST_YEAR) {
      throw new IllegalArgumentException("anchor must be in the years 1 to 9998, not " + anchor);
    }
    return counted(multiple, Optional.of(anchor));
  }

  private Window counted(int many, Optional<LocalDate> from) {
    require("times", Unit.MINUTE, Unit.HOUR, Unit.DAY, Unit.WEEK, Unit.MONTH, Unit.YEAR);
    if (multiple > 1 || anchor.isPresent()) {
      throw new IllegalArgumentException("times was already called for " + this);
    }
    long most = MAX_CALENDAR_LENGTH.dividedBy(Calendars.usualLength(this));
    if (many < 1 || many > most) {
      throw new IllegalArgumentException(
          "multiple must be 1 to %s, which is 100 years, not %s".formatted(most, many));
    }
    return new Window(unit, zone, startTime, startDay, startMonth, length, many, from);
  }

  private Window on(int day, Optional<Month> month) {
    return new Window(unit, zone, startTime, OptionalInt.of(day), month, length, multiple, anchor);
  }

  private void require(String method, Unit... units) {
    if (!List.of(units).contains(unit)) {
      throw new IllegalArgumentException(
          "%s needs a window of %s, not %s".formatted(method, List.of(units), unit));
    }
  }

  /** Returns its kind. */
  public Unit unit() {
    return unit;
  }

  /** Returns the zone whose calendar it follows; UTC for a rolling window, which follows none. */
  public ZoneId zone() {
    return zone;
  }

  /** Returns the time from {@link #startingAt}, or midnight. */
  public LocalTime startTime() {
    return startTime;
  }

  /**
   * Returns the day from {@code startingOn}: the day of the month or, for a week, 1 for Monday to 7
   * for Sunday.
   */
  public OptionalInt startDay() {
    return startDay;
  }

  /** Returns the month from {@link #startingOn(MonthDay)}. */
  public Optional<Month> startMonth() {
    return startMonth;
  }

  /** Returns the number from {@link #times}, or 1. */
  public int multiple() {
    return multiple;
  }

  /** Returns the date from {@link #times(int, LocalDate)}. */
  public Optional<LocalDate> anchor() {
    return anchor;
  }

  /** Returns the length of a rolling window. */
  public Optional<Duration> length() {
    return length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Window that
        && unit == that.unit
        && zone.equals(that.zone)
        && startTime.equals(that.startTime)
        && startDay.equals(that.startDay)
        && startMonth.equals(that.startMonth)
        && length.equals(that.length)
        && multiple == that.multiple
        && anchor.equals(that.anchor);
  }

  @Override
  public int hashCode() {
    return Objects.hash(unit, zone, startTime, startDay, startMonth, length, multiple, anchor);
  }

  @Override
  public String toString() {
    return "Window["
        + Calendars.kindOf(this).toUpperCase(Locale.ROOT)
        + " "
        + length.map(Duration::toString).orElseGet(() -> Calendars.textOf(this))
        + "]";
  }
}
