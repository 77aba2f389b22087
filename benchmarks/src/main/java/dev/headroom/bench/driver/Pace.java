package dev.headroom.bench.driver;

import java.time.Duration;

/**
 * How long a comparison runs.
 *
 * @param rounds how many turns of each contender count
 * @param turn the length of one
 * @param warmup the time after which no further round of warming up begins
 * @param warmupCalls the calls that a contender makes before a quiet compiler ends its warm-up
 */
public record Pace(int rounds, Duration turn, Duration warmup, int warmupCalls) {
  public Pace withTurnsTimes(double factor) {
    return new Pace(
        rounds, Duration.ofNanos(Math.round(turn.toNanos() * factor)), warmup, warmupCalls);
  }

  public Pace withWarmupTimes(double factor) {
    return new Pace(
        rounds, turn, Duration.ofNanos(Math.round(warmup.toNanos() * factor)), warmupCalls);
  }

  /** For a size, or a job that is long by itself. */
  public Pace once() {
    return new Pace(1, turn, Duration.ZERO, 0);
  }

  /** A lone caller is so slow that the compiler falls quiet long before it has seen enough. */
  public Pace forLoneCaller() {
    return new Pace(rounds, turn, warmup, 3_000).withWarmupTimes(1.5);
  }
}
