package dev.headroom.internal.model;

import dev.headroom.Window;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.time.Instant;

/**
 * One occurrence of a window.
 *
 * @param label its name within its unit: its first local date or, for a minute or an hour, the
 *     instant at which it would begin on a clock that never shifts
 * @param start its first instant
 * @param end the instant at which the next one begins
 */
public record Period(String label, Instant start, Instant end) {
  /** Returns the occurrence of a calendar window that contains the instant. */
  public static Period of(Window window, Instant instant) {
    return Periods.of(window).periodOf(instant);
  }

  boolean contains(long time) {
    return Micros.of(start) <= time && time < Micros.of(end);
  }

  Window.Span span() {
    return new Window.Span(start, end);
  }

  /** Returns the window of a counter that has one, in the zone that placed it. */
  public static Period of(CounterId counter) {
    return periodsOf(counter).labelled(counter.window());
  }

  /** Returns the end of the counter's window in the zone that placed it, or never. */
  public static long endOf(CounterId counter) {
    return counter.hasWindows() ? Micros.of(of(counter).end) : Micros.NEVER;
  }

  /**
   * Returns when the counter's window has ended in every zone, since a request may come with any
   * zone.
   */
  public static Instant latestEnd(CounterId counter) {
    return periodsOf(counter).latestEnd(counter.window());
  }

  private static Periods periodsOf(CounterId counter) {
    return Periods.of(Calendars.windowOf(counter.fullKind(), counter.zone()));
  }
}
