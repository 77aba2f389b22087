package dev.headroom.internal.audit;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.rules.CounterKeys;
import dev.headroom.internal.rules.Entry;
import dev.headroom.internal.rules.Page;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;

/** What a counter's history adds up to, page by page. */
final class Tally {
  final CounterRow row;
  private BigDecimal limit;
  private BigDecimal used = ZERO;

  /** Stock opens at zero. A limit opens at whatever its first page, or else its row, says. */
  private boolean opened;

  private boolean damaged;

  Tally(CounterRow row) {
    this.row = row;
    opened = CounterKeys.isStock(row.key());
    limit = opened ? ZERO : row.limit();
  }

  void add(Page page) {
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
      limit = entry.operation() == Operation.SET_LIMIT ? recorded : limit.add(entry.limitChange());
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
    return !damaged && limit.compareTo(row.limit()) == 0 && used.compareTo(row.used()) == 0;
  }
}
