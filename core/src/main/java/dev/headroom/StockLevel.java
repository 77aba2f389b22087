package dev.headroom;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/**
 * A counter's balance together with its open holds, read at one moment.
 *
 * @param counter what was read
 * @param balance where it stood
 * @param held the part of {@code used} in holds that had not reached their deadline
 * @param revision changes whenever a restock or recount changes the stock
 */
public record StockLevel(Counter counter, Balance balance, BigDecimal held, long revision) {
  public StockLevel {
    requireNonNull(counter, "counter");
    requireNonNull(balance, "balance");
    held = Amounts.plain("held", held);
  }

  /** Returns what was received, less what was sold or lost. Holds do not change it. */
  public BigDecimal onHand() {
    return Amounts.plain(balance.limit().subtract(balance.used()).add(held));
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(long onHand) {
    return counted(BigDecimal.valueOf(onHand));
  }

  /** Pairs this level with what was found on the shelf, for {@link Writes#recount}. */
  public Count counted(BigDecimal onHand) {
    return new Count(this, onHand);
  }

  /**
   * One line of a recount.
   *
   * @param level what Headroom said when the counting began
   * @param onHand what was really there
   */
  public record Count(StockLevel level, BigDecimal onHand) {
    public Count {
      requireNonNull(level, "level");
      onHand = Amounts.checked("onHand", onHand);
    }
  }
}
