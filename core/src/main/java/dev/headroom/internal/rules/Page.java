package dev.headroom.internal.rules;

import java.math.BigDecimal;
import java.util.List;

/**
 * A run of one counter's entries from one transaction. A hot counter's history so costs one row for
 * many requests. A page without entries carries forward the totals of what retention deleted.
 *
 * @param position the cursor of its last entry
 * @param at when it was written
 * @param limit the counter's limit before the first entry
 * @param used the counter's used before the first entry
 * @param entries in order
 */
public record Page(long position, long at, BigDecimal limit, BigDecimal used, List<Entry> entries) {
  static final int MAX_ENTRIES = 64;

  /** A cursor is the counter's version, then this many bits for the place in the transaction. */
  private static final int PLACE_BITS = 20;

  static long cursor(long version, int place) {
    return version << PLACE_BITS | place;
  }

  /** Returns the last cursor that a transaction up to this version can have given. */
  public static long endOf(long version) {
    return cursor(version + 1, 0) - 1;
  }

  public boolean isCarriedForward() {
    return entries.isEmpty();
  }
}
