package dev.headroom;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * A counter's {@code limit} and {@code used} at one moment.
 *
 * @param limit the most that may be used. For an item of stock: all that was received, less what
 *     was lost, moved away or has expired, and less the item's floor
 * @param used what is taken or held
 * @param resetsAt the end of the counter's calendar window; empty if it has none
 * @param withheld how much of {@code limit - used} cannot be taken, because it is {@linkplain
 *     Writes#pause paused}. With 5 units in a paused lot and 3 in another, it is 5, and 3 are
 *     available
 * @param paused whether this counter itself has been paused and not resumed. An item is not paused
 *     because one of its lots is, nor a lot because its item is
 */
public record Balance(
    BigDecimal limit,
    BigDecimal used,
    Optional<Instant> resetsAt,
    BigDecimal withheld,
    boolean paused) {

  /** Drops the amounts' trailing zeros. */
  public Balance {
    limit = Amounts.plain("limit", limit);
    used = Amounts.plain("used", used);
    withheld = Amounts.plain("withheld", withheld);
  }

  /** The balance of a counter of which nothing is paused. */
  public Balance(BigDecimal limit, BigDecimal used, Optional<Instant> resetsAt) {
    this(limit, used, resetsAt, BigDecimal.ZERO, false);
  }

  /** Returns {@code limit - used - withheld}, or 0 when that is negative. */
  @JsonProperty
  public BigDecimal available() {
    return Amounts.plain(limit.subtract(used).subtract(withheld).max(BigDecimal.ZERO));
  }

  /** Returns how far {@code used} is past the limit, or 0. */
  @JsonProperty
  public BigDecimal overdrawn() {
    return Amounts.plain(used.subtract(limit).max(BigDecimal.ZERO));
  }
}
