package dev.headroom;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * Units of an item that share a deadline, a name or both.
 *
 * @param expiresAt when its free units expire; {@link Instant#MAX} if it has no deadline
 * @param left its free units: those that are neither sold nor held
 * @param name the name that was given to {@link Counter#lot}; empty for an unnamed lot
 * @param paused whether {@link Writes#pause} has stopped the sale of this lot
 */
public record Lot(Instant expiresAt, BigDecimal left, Optional<String> name, boolean paused) {
  /** Drops the amount's trailing zeros. */
  public Lot {
    left = Amounts.plain("left", left);
  }

  /** A lot without a name. */
  public Lot(Instant expiresAt, BigDecimal left) {
    this(expiresAt, left, Optional.empty(), false);
  }
}
