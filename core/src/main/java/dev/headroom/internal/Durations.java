package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/** The bounds of a duration. */
public final class Durations {
  private Durations() {}

  public static Duration within(String field, Duration value, Duration min, Duration max) {
    requireNonNull(value, field);
    if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
      throw new IllegalArgumentException(
          "%s must be %s to %s, not %s".formatted(field, spoken(min), spoken(max), value));
    }
    return value;
  }

  private static String spoken(Duration bound) {
    if (bound.toDays() > 0) {
      return bound.toDays() + " days";
    }
    return bound.toMillis() > 0
        ? bound.toMillis() + " ms"
        : bound.toNanos() / 1_000 + " microsecond";
  }

  /** As {@link #within}, for a length that is stored exactly. */
  public static void wholeMicros(String field, Duration value, Duration min, Duration max) {
    within(field, value, min, max);
    if (value.toNanos() % 1_000 != 0) {
      throw new IllegalArgumentException(field + " must be whole microseconds, not " + value);
    }
  }
}
