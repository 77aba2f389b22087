package dev.headroom.internal.model;

import dev.headroom.Window;
import dev.headroom.internal.Micros;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;

/** How a calendar window cuts time into periods. */
public sealed interface Periods permits ClockPeriods, DatePeriods {
  static Periods of(Window window) {
    return window.unit() == Window.Unit.MINUTE || window.unit() == Window.Unit.HOUR
        ? new ClockPeriods(window)
        : new DatePeriods(window);
  }

  Window window();

  Period periodOf(Instant instant);

  Period labelled(String label);

  /** Returns how many periods start after the one instant, up to and including the other. */
  long startsBetween(Instant from, Instant to);

  /** Returns when the period of this label has ended in every zone. */
  Instant latestEnd(String label);

  /** Returns a text that sorts before the label of the present period, in any zone. */
  String labelBefore(Instant now);

  /**
   * Returns the instant of the n-th start of a period after this instant, or never if that is out
   * of bounds.
   */
  default long startAfter(Instant from, long starts) {
    Duration usual = Calendars.usualLength(window());
    if (starts > (Micros.LATEST.getEpochSecond() - from.getEpochSecond()) / usual.toSeconds()) {
      return Micros.NEVER;
    }
    Period period = periodOf(from.plusSeconds(starts * usual.toSeconds()));
    for (long off = startsBetween(from, period.start()) - starts;
        off != 0;
        off -= Long.signum(off)) {
      period = periodOf(off < 0 ? period.end() : period.start().minusNanos(1));
    }
    return Micros.of(period.start());
  }

  default LocalDate anchor() {
    return window().anchor().orElse(LocalDate.EPOCH);
  }
}
