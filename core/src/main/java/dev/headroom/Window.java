package dev.headroom;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;

/**
 * The calendar period after which a limit starts again.
 *
 * @param unit how long the period is
 * @param zone whose calendar it follows
 */
public record Window(Unit unit, ZoneId zone) {
  /** The length of a window. */
  public enum Unit {
    MINUTE,
    HOUR,
    DAY,
    WEEK,
    MONTH,
    YEAR
  }

  /**
   * One occurrence of a window.
   *
   * @param start its first instant
   * @param end the instant at which the next one begins
   */
  public record Span(Instant start, Instant end) {}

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
}
