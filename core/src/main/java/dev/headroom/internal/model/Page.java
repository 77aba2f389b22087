package dev.headroom.internal.model;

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
  public static final int MAX_ENTRIES = 64;

  public boolean isCarriedForward() {
    return entries.isEmpty();
  }
}
