package dev.headroom.internal.audit;

import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.rules.Page;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HistoryRow;
import dev.headroom.spi.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Replaces counters' old pages with one that carries their totals forward, so that reconciliation
 * stays true. Totals are absolute, so two nodes may fold the same history at once.
 */
final class HistoryFold {
  private final long cutoff;
  private final BiPredicate<List<HistoryRow>, List<HistoryRow.Place>> write;

  /** The counters of which every page so far was old, and was folded. */
  private final Map<Key, Tally> allOld = new HashMap<>();

  private final Map<Key, HistoryRow.Place> lastOld = new HashMap<>();
  private final Map<Key, HistoryRow> totals = new LinkedHashMap<>();
  private final List<HistoryRow.Place> folded = new ArrayList<>();

  /**
   * Starts a fold.
   *
   * @param write stores the totals and deletes the places in one transaction; false if it could not
   */
  HistoryFold(
      List<CounterRow> rows,
      long cutoff,
      BiPredicate<List<HistoryRow>, List<HistoryRow.Place>> write) {
    this.cutoff = cutoff;
    this.write = write;
    rows.forEach(row -> allOld.put(row.key(), new Tally(row)));
  }

  /** Folds the counter's next page if it is old, and returns whether it was. */
  boolean add(Key counter, Page page) {
    Tally tally = allOld.get(counter);
    if (tally == null || page.at() >= cutoff) {
      spare(counter);
      return false;
    }
    tally.add(page);
    HistoryRow.Place previous =
        lastOld.put(counter, new HistoryRow.Place(counter, page.position()));
    if (previous != null) {
      folded.add(previous);
    }
    if (previous != null || !page.isCarriedForward()) {
      Page total = new Page(page.position(), page.at(), tally.limit(), tally.used(), List.of());
      totals.put(counter, PageFormat.encode(counter, total));
    }
    if (folded.size() >= Scans.CHUNK) {
      flush();
    }
    return true;
  }

  void flush() {
    if (!totals.isEmpty() && !write.test(List.copyOf(totals.values()), List.copyOf(folded))) {
      allOld.keySet().removeAll(totals.keySet());
    }
    totals.clear();
    folded.clear();
  }

  /** Leaves the rest of the counter's history alone. */
  void spare(Key counter) {
    allOld.remove(counter);
  }

  boolean isAllOld(Key counter) {
    return allOld.containsKey(counter);
  }

  /** Returns the one page that is left of a history that was all old. */
  Optional<HistoryRow.Place> totalsOf(Key counter) {
    return Optional.ofNullable(lastOld.get(counter));
  }
}
