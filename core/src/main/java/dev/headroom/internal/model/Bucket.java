package dev.headroom.internal.model;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a refilling limit stores beside its figures.
 *
 * @param gain what it gains in each period or window, which its id names
 * @param zone of that window, with its start; null for a steady refill
 * @param refilledAt the time up to which its gains are in the figures
 * @param rest what it has gained beyond an amount's last decimal, times the period in microseconds
 */
public record Bucket(BigDecimal gain, @Nullable String zone, long refilledAt, BigDecimal rest) {
  /** Returns what a repair knows of a bucket whose row was lost. The next call brings the gain. */
  public static Bucket lostAt(long refilledAt) {
    return new Bucket(BigDecimal.ZERO, null, refilledAt, BigDecimal.ZERO);
  }

  public boolean knowsItsGain() {
    return gain.signum() > 0;
  }
}
