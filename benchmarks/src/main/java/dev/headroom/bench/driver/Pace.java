package dev.headroom.bench.driver;

import java.time.Duration;

/**
 * How long a comparison runs.
 *
 * @param rounds how many turns of each contender count
 * @param turn the length of one
 * @param warmup the most that one contender warms up
 * @param warmupCalls the calls that it makes before a quiet compiler ends its warm-up
 */
public record Pace(int rounds, Duration turn, Duration warmup, int warmupCalls) {
  /** For workloads with many rows. */
  public Pace shortened(int divisor) {
    return new Pace(rounds, turn.dividedBy(divisor), warmup.dividedBy(divisor), warmupCalls);
  }

  public Pace withLongerWarmup(int times) {
    return new Pace(rounds, turn, warmup.multipliedBy(times), warmupCalls);
  }

  /** A lone caller is so slow that the compiler falls quiet long before it has seen enough. */
  public Pace forLoneCaller() {
    return new Pace(rounds, turn, warmup.multipliedBy(2), 3_000);
  }
}
