package dev.headroom;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * An amount of one lot. Undated stock, which has neither a name nor a deadline, is never listed. If
 * a movement of 5 lists 3 in lots, the other 2 are undated.
 *
 * @param lotName the lot's name, if it has one
 * @param expiresAt the lot's deadline, if it has one
 * @param amount how much
 */
public record Units(Optional<String> lotName, Optional<Instant> expiresAt, BigDecimal amount) {
  /** Drops the amount's trailing zeros. */
  public Units {
    amount = Amounts.plain(amount);
  }
}
