package dev.headroom;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;

/**
 * Stock with a deadline.
 *
 * @param expiresAt when what is left of it is gone
 * @param left what is neither sold nor held
 */
public record Lot(Instant expiresAt, BigDecimal left) {

  /** Drops the amount's trailing zeros. */
  public Lot {
    left = Amounts.plain("left", left);
  }
}
