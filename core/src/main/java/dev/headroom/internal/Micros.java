package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Times are stored as microseconds since the epoch, so that no time zone can touch them. */
public final class Micros {
  /** Stands for "no such time": a counter that never resets, a request with no deadline. */
  public static final long NEVER = Long.MAX_VALUE;

  /**
   * The deadline of an allocation. It never comes, but makes allocations sort apart from other
   * holds.
   */
  public static final long ALLOCATED = NEVER - 1;

  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  public static final Instant LATEST = Instant.parse("9998-12-31T00:00:00Z");

  private Micros() {}

  /** Returns a user's time, or throws if it is out of bounds. */
  public static Instant checked(String field, Instant time) {
    if (requireNonNull(time, field).isBefore(EARLIEST) || time.isAfter(LATEST)) {
      throw new IllegalArgumentException(field + " must be in the years 1 to 9998, not " + time);
    }
    return time;
  }

  public static long of(Instant instant) {
    return Math.multiplyExact(instant.getEpochSecond(), 1_000_000) + instant.getNano() / 1_000;
  }

  public static long of(Duration duration) {
    return TimeUnit.MICROSECONDS.convert(duration);
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static Optional<Instant> unlessNever(long micros) {
    return micros >= ALLOCATED ? Optional.empty() : Optional.of(toInstant(micros));
  }

  /** For the API's deadlines that are not optional. */
  public static Instant orMax(long micros) {
    return unlessNever(micros).orElse(Instant.MAX);
  }
}
