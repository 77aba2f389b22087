package dev.headroom.internal.maintenance;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What a counter's history adds up to, page by page. */
final class Tally implements Scans.PageVisitor {
  /** Past the version of any real row, so that all history counts. */
  private static final long MISSING = 1L << 42;

  final CounterRow row;
  private BigDecimal limit;
  private BigDecimal used = ZERO;
  private BigDecimal floor = ZERO;
  private Page.Marks last = Page.Marks.NONE;

  /** Stock opens at zero. A limit opens at whatever its first page, or else its row, says. */
  private boolean opened;

  private boolean damaged;
  private boolean hasEntries;
  private List<Part> parts = List.of();
  private long lastVersion;

  Tally(CounterRow row) {
    this.row = row;
    opened = row.id().isStock();
    limit = opened ? ZERO : row.limit();
  }

  /** Stands for a row that has been deleted. */
  static CounterRow missingRow(CounterId counter) {
    return CounterRow.empty(counter, Micros.NEVER).with(ZERO, MISSING);
  }

  static boolean isMissing(CounterRow row) {
    return row.version() == MISSING;
  }

  void add(Page page) {
    lastVersion = LedgerRow.OfHistory.versionAt(page.position());
    parts = page.isCarriedForward() ? page.parts() : Part.plus(parts, page.parts());
    last = page.marks();
    hasEntries |= !page.isCarriedForward();
    if (page.isCarriedForward()) {
      used = page.used();
      floor = page.marks().floor();
    }
    if (page.isCarriedForward() || !opened) {
      limit = page.limit();
      opened = true;
    }
    BigDecimal recorded = page.limit();
    for (Entry entry : page.entries()) {
      recorded = recorded.add(entry.limitChange());
      if (entry.operation() == Operation.REPAIR) {
        continue;
      }
      used = used.add(entry.usedChange());
      if (entry.operation() == Operation.SET_FLOOR) {
        floor = floor.subtract(entry.limitChange());
      }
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

  Page.Marks marks() {
    return new Page.Marks(floor, last.overridden(), last.resets());
  }

  List<Part> parts() {
    return parts;
  }

  long lastVersion() {
    return lastVersion;
  }

  boolean isDamaged() {
    return damaged;
  }

  /** Returns the row's lots or rolling usage, unless they cannot be read. */
  Optional<List<Part>> storedParts() {
    try {
      return Optional.of(DetailsFormat.decode(row).parts());
    } catch (IllegalStateException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean visit(LedgerRow.OfHistory stored, Page page) {
    add(page);
    return true;
  }

  @Override
  public void damaged(CounterId counter) {
    damaged = true;
  }

  boolean matchesRow() {
    // Of two purges at once, one may write the totals of a window that the other has deleted.
    if (isMissing(row) && row.id().hasWindows() && !hasEntries) {
      return true;
    }
    return !damaged
        && limit.compareTo(row.limit()) == 0
        && used.compareTo(row.used()) == 0
        && floor.compareTo(row.floor()) == 0
        && storedParts().equals(Optional.of(parts));
  }
}
