package dev.headroom.internal.maintenance;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;

/** What a counter's history adds up to, page by page. */
final class Tally {
  /** Past the version of any real row, so that all history counts. */
  private static final long MISSING = 1L << 42;

  final CounterRow row;
  private BigDecimal limit;
  private BigDecimal used = ZERO;

  /** Stock opens at zero. A limit opens at whatever its first page, or else its row, says. */
  private boolean opened;

  private boolean damaged;
  private boolean hasEntries;

  Tally(CounterRow row) {
    this.row = row;
    opened = row.id().isStock();
    limit = opened ? ZERO : row.limit();
  }

  /** Stands for a row that has been deleted. */
  static CounterRow missingRow(CounterId counter) {
    return CounterRow.empty(counter, Micros.NEVER).with(ZERO, MISSING);
  }

  void add(Page page) {
    hasEntries |= !page.isCarriedForward();
    if (page.isCarriedForward()) {
      used = page.used();
    }
    if (page.isCarriedForward() || !opened) {
      limit = page.limit();
      opened = true;
    }
    BigDecimal recorded = page.limit();
    for (Entry entry : page.entries()) {
      used = used.add(entry.usedChange());
      recorded = recorded.add(entry.limitChange());
      boolean sets =
          entry.operation() == Operation.SET_LIMIT || entry.operation() == Operation.CLEAR_LIMIT;
      limit = sets ? recorded : limit.add(entry.limitChange());
    }
  }

  BigDecimal limit() {
    return limit;
  }

  BigDecimal used() {
    return used;
  }

  void markDamaged() {
    damaged = true;
  }

  boolean matchesRow() {
    // Of two purges at once, one may write the totals of a window that the other has deleted.
    if (row.version() == MISSING && row.id().hasWindows() && !hasEntries) {
      return true;
    }
    return !damaged && limit.compareTo(row.limit()) == 0 && used.compareTo(row.used()) == 0;
  }
}
