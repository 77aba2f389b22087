package dev.headroom.spi;

import static java.math.BigDecimal.ZERO;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads that neither take locks nor wait for them. Lists of ids are sorted, distinct and not empty.
 * Rows that do not exist are left out. Times are epoch microseconds.
 */
public interface StoreReader {
  /** Returns these counters, in any order. */
  List<CounterRow> counters(List<CounterId> ids);

  /**
   * Returns these counters of one tenant with the sums of their holds, all of one moment.
   *
   * @param now holds that expire up to this time are due
   */
  List<CounterRow.WithHolds> countersWithHolds(List<CounterId> ids, long now, HoldRow.Which which);

  /** Returns a request with the whole of its body. */
  Optional<LedgerRow.OfRequest> request(RequestId id);

  /**
   * Returns the first open holds, in {@link HoldRow#ORDER}, with deadlines after one time and up to
   * another.
   */
  List<HoldRow> holds(List<CounterId> counters, long after, long upTo, int max);

  /** Returns the first rows of holds that were closed before the time, in {@link HoldRow#ORDER}. */
  List<HoldRow> closedHolds(List<CounterId> counters, long before, int max);

  /** Returns the pages in these ranges, which do not overlap, in any order. */
  List<LedgerRow.OfHistory> pagesIn(List<LedgerRow.Range> ranges);

  /**
   * Returns a counter's pages of history after a position, or before it if the newest come first.
   */
  List<LedgerRow.OfHistory> pages(CounterId counter, long position, boolean newestFirst, int max);

  /** Returns the first pages of one tenant's counters after one, up to and including another. */
  List<LedgerRow.OfHistory> scanPages(CounterId after, CounterId last, int max);

  /** Returns the first counters, by id, in these ranges, which are sorted and do not overlap. */
  List<CounterRow> scanCounters(List<CounterRow.Range> ranges, int max);

  /** Returns these ledger rows, in any order. The list of keys may be empty, or span tenants. */
  List<LedgerRow> ledgerRows(List<LedgerKey> keys);

  /**
   * Returns the next ledger rows of the key's tenant and kind. It may stop early to save memory,
   * but not before one row.
   *
   * @param laterSubjects whether to go on past the key's subject
   */
  LedgerRow.Chunk scanLedger(LedgerKey after, boolean laterSubjects, int max);

  /**
   * Returns all rows that differ from one of these only in their lot, in any order. Each given row
   * is of another hold or counter. A transaction never reads them from an old snapshot.
   */
  default List<HoldRow> holdRowsLike(List<HoldRow> rows) {
    List<HoldRow> found = new ArrayList<>();
    for (HoldRow row : rows) {
      HoldRow start = row.of(Long.MIN_VALUE, ZERO, false);
      HoldRow end = row.of(Long.MAX_VALUE, ZERO, false);
      List<HoldRow> next = scanHolds(start, false, 1);
      while (!next.isEmpty() && HoldRow.ORDER.compare(next.get(0), end) <= 0) {
        found.addAll(next);
        next = scanHolds(next.get(0), false, 1);
      }
    }
    return found;
  }

  /**
   * Returns the tenant's next rows of holds, open or closed, in {@link HoldRow#ORDER}.
   *
   * @param laterCounters whether to go on past the row's counter
   */
  List<HoldRow> scanHolds(HoldRow after, boolean laterCounters, int max);

  /** Returns the counters of all tenants whose {@code nextDue} has come, the earliest first. */
  List<CounterRow> scanDueCounters(long now, int max);

  /** Returns the next tenant that has a counter or a ledger row, in any fixed order from "". */
  Optional<String> nextTenant(String after);
}
