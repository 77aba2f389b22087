package dev.headroom.internal.model;

import java.math.BigDecimal;

/**
 * A count, as it is kept for the counts that arrive after it.
 *
 * @param lot the key of the lot that was counted, or 0 for the whole item
 * @param moment when it was true
 * @param counted what was on hand
 * @param held what its level showed as held
 * @param difference its surplus or, if negative, its loss
 */
public record Count(
    long lot, LevelMark moment, BigDecimal counted, BigDecimal held, BigDecimal difference) {
  public static final long WHOLE_ITEM = 0;

  public boolean isOf(long key) {
    return lot == WHOLE_ITEM || lot == key;
  }

  public boolean overlaps(Count other) {
    return isOf(other.lot) || other.lot == WHOLE_ITEM;
  }

  public boolean differs() {
    return difference.signum() != 0;
  }

  public Count differingBy(BigDecimal amount) {
    return new Count(lot, moment, counted, held, amount);
  }
}
