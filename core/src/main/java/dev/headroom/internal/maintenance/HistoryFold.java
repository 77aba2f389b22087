package dev.headroom.internal.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Replaces counters' old pages with one that carries their totals forward, so that reconciliation
 * stays true. Totals are absolute, so two nodes may fold the same history at once. A page with an
 * entry of an open hold stays, between two such totals.
 */
final class HistoryFold implements Scans.PageVisitor {
  private static final int MAX_OPEN_HOLDS = 200_000;

  private final Scans scans;
  private final long cutoff;
  private final Set<CounterId> withClosedHolds;
  private final BiPredicate<List<LedgerRow>, List<LedgerRow>> write;

  /** The counters of which every page so far was old. */
  private final Map<CounterId, Tally> allOld = new HashMap<>();

  private final Map<CounterId, LedgerRow> lastOld = new HashMap<>();

  /** The totals to write, by the page that each overwrites. */
  private final Map<LedgerRow, LedgerRow.OfHistory> totals = new LinkedHashMap<>();

  private final List<LedgerRow> folded = new ArrayList<>();
  private @Nullable CounterId holdsOf;
  private @Nullable Set<String> openHolds;

  /**
   * Starts a fold.
   *
   * @param withClosedHolds the counters whose old closed holds are deleted afterwards
   * @param write stores the totals and deletes the folded pages in one transaction; false if it
   *     could not
   */
  HistoryFold(
      Scans scans,
      List<CounterRow> rows,
      long cutoff,
      Set<CounterId> withClosedHolds,
      BiPredicate<List<LedgerRow>, List<LedgerRow>> write) {
    this.scans = scans;
    this.cutoff = cutoff;
    this.withClosedHolds = withClosedHolds;
    this.write = write;
    rows.forEach(row -> allOld.put(row.id(), new Tally(row)));
  }

  /** Folds the counter's next page if it is old, and returns whether it was. */
  @Override
  public boolean visit(LedgerRow.OfHistory row, Page page) {
    CounterId counter = row.counter();
    Tally tally = allOld.get(counter);
    if (tally == null || page.at() >= cutoff) {
      damaged(counter);
      return false;
    }
    tally.add(page);
    if (tally.row.nextDue() != Micros.NEVER
        && page.entries().stream().anyMatch(entry -> isOfOpenHold(counter, entry))) {
      lastOld.remove(counter);
      return true;
    }
    LedgerRow place = new LedgerRow.OfHistory(counter, row.position(), row.attempt(), 0, "");
    LedgerRow previous = lastOld.put(counter, place);
    if (previous != null) {
      folded.add(previous);
      totals.remove(previous);
    }
    boolean losesClosedHolds = withClosedHolds.contains(counter);
    if (previous != null || !page.isCarriedForward() || losesClosedHolds) {
      // Its time tells a reader up to when levels are no longer known.
      long at = losesClosedHolds ? cutoff - 1 : page.at();
      totals.put(
          place,
          PageFormat.encode(
              counter,
              new Page(
                  page.position(),
                  at,
                  tally.limit(),
                  tally.used(),
                  List.of(),
                  tally.parts(),
                  tally.rowState()),
              row.attempt()));
    }
    if (folded.size() + totals.size() >= 2 * Scans.CHUNK) {
      flush();
    }
    return true;
  }

  /** Of a counter with too many open holds to list, every hold is taken to be open. */
  private boolean isOfOpenHold(CounterId counter, Entry entry) {
    if (!Trait.ADDS_TO_HOLD.appliesTo(entry.operation())) {
      return false;
    }
    if (!counter.equals(holdsOf)) {
      List<HoldRow> rows =
          scans.read(
              reader ->
                  reader.holds(List.of(counter), Long.MIN_VALUE, Micros.NEVER, MAX_OPEN_HOLDS));
      holdsOf = counter;
      openHolds =
          rows.size() == MAX_OPEN_HOLDS
              ? null
              : rows.stream().map(hold -> hold.request().text()).collect(Collectors.toSet());
    }
    return openHolds == null
        || openHolds.contains(requireNonNullElse(entry.original(), entry.requestId()));
  }

  void flush() {
    if (!totals.isEmpty() && !write.test(List.copyOf(totals.values()), List.copyOf(folded))) {
      totals.values().forEach(page -> damaged(page.counter()));
    }
    totals.clear();
    folded.clear();
  }

  /** Leaves the rest of the counter's history alone. */
  @Override
  public void damaged(CounterId counter) {
    allOld.remove(counter);
  }

  boolean isAllOld(CounterId counter) {
    return allOld.containsKey(counter);
  }

  /** Returns the one page that is left of a history that was all old. */
  Optional<LedgerRow> totalsOf(CounterId counter) {
    return Optional.ofNullable(lastOld.get(counter));
  }
}
