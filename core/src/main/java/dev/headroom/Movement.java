package dev.headroom;

import static java.math.BigDecimal.ZERO;

import java.math.BigDecimal;
import java.util.List;

/**
 * What one write did to one counter.
 *
 * @param counter the counter that changed. For a line that names a lot, this is the lot's item
 * @param usedChange positive when taken, negative when given back
 * @param limitChange what was added to the limit; negative for stock that was lost, moved away or
 *     has expired
 * @param balance the counter's balance just after the change
 * @param lots which lots moved. If units were taken or given back, the amounts have the sign of
 *     {@code usedChange}. Otherwise units arrived or left, and they have the sign of {@code
 *     limitChange}
 * @param owed the change of what is owed to the request: positive for a new backorder, and negative
 *     for one that was given back before its units arrived
 */
public record Movement(
    Counter counter,
    BigDecimal usedChange,
    BigDecimal limitChange,
    Balance balance,
    List<Units> lots,
    BigDecimal owed) {
  /** Copies the list. */
  public Movement {
    lots = List.copyOf(lots);
  }

  /** A movement without lots or backorders. */
  public Movement(Counter counter, BigDecimal usedChange, BigDecimal limitChange, Balance balance) {
    this(counter, usedChange, limitChange, balance, List.of(), ZERO);
  }
}
