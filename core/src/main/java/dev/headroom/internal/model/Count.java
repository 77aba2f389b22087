package dev.headroom.internal.model;

import java.util.List;

/**
 * A count that has been applied or a deadline that has moved, for counts of earlier levels.
 *
 * @param lot the key of the lot that was counted, or 0 for the whole item
 * @param moment when it was true
 * @param change the loss or surplus by lot, as it was at that moment
 * @param deadlineWas 0 for a count; else the lot's deadline until then
 */
public record Count(long lot, LevelMark.Moment moment, List<Part> change, long deadlineWas) {
  public static final long WHOLE_ITEM = 0;

  public boolean overlaps(long otherLot) {
    return deadlineWas == 0 && (lot == WHOLE_ITEM || otherLot == WHOLE_ITEM || lot == otherLot);
  }
}
