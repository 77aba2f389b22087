package dev.headroom.internal.commit;

import static dev.headroom.spi.LedgerRow.OfHistory.startOf;
import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Slices;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Activity;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.stock.SideRows;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Reads one item's {@link Activity}. None of that changes once it is written. So most of it can be
 * read before the item is locked, and under the lock only what has been added since.
 */
final class ActivityReader {
  /** Running so many changes again takes from one to several seconds. */
  private static final int MAX_CHANGES = 100_000;

  private static final int VERSIONS_AT_ONCE = 256;
  private static final int AT_ONCE = 500;
  private static final int BYTES_PER_ROW = 100;

  /** A confirm takes its time from another clock than the history, and commits a little later. */
  private static final long CONFIRM_LAG = Micros.of(Duration.ofSeconds(5));

  private final CounterId item;
  private final LongConsumer spend;
  private final NavigableMap<Long, Page> pages = new TreeMap<>();
  private final NavigableSet<HoldRow> closed = new TreeSet<>(HoldRow.ORDER);
  private final Map<String, Request> requests = new HashMap<>();
  private final Set<String> askedFor = new HashSet<>();
  private long changes;
  private boolean isWhole = true;

  /**
   * The times between which the closed rows of holds have been read. The second is that of the
   * newest page, since a snapshot can be old.
   */
  private long closedFrom = Micros.NEVER;

  private long seenUpTo = Long.MIN_VALUE;

  /** The consumer is told how many bytes are read. */
  ActivityReader(CounterId item, LongConsumer spend) {
    this.item = item;
    this.spend = spend;
  }

  /** Reads what came after one version and up to another, and back to where a rerun must start. */
  SideRows.Since read(StoreTransaction reader, boolean isLocked, long after, long upTo) {
    long start = after;
    long version = upTo;
    while (isWhole && version >= Math.max(1, start)) {
      long oldest = Math.max(Math.max(1, start), version - VERSIONS_AT_ONCE + 1);
      start = Activity.startOfRerun(readPages(reader, isLocked, oldest, version, start), start);
      version = oldest - 1;
    }
    if (isWhole && upTo > 0) {
      long since = start == 0 ? CONFIRM_LAG : pages.firstEntry().getValue().at();
      long from = (since < closedFrom ? since : Math.max(since, seenUpTo)) - CONFIRM_LAG;
      closedFrom = Math.min(closedFrom, since);
      closed.addAll(isLocked ? reader.newestClosedHolds(item, from) : List.of());
      readClosedRows(reader, from);
      seenUpTo = pages.lastEntry().getValue().at();
      readRequests(reader);
    }
    return isWhole
        ? new SideRows.Since(
            start, new Activity(List.copyOf(pages.values()), List.copyOf(closed), requests))
        : new SideRows.Since(Long.MIN_VALUE, Activity.UNKNOWN);
  }

  private List<Page> readPages(
      StoreTransaction reader, boolean isLocked, long oldest, long newest, long start) {
    long[] missing =
        LongStream.rangeClosed(oldest, newest).filter(version -> !has(version)).toArray();
    if (missing.length > 0) {
      LedgerRow.Range range =
          new LedgerRow.Range(
              item, startOf(missing[0]), startOf(missing[missing.length - 1] + 1) - 1);
      for (LedgerRow.OfHistory row :
          isLocked ? reader.newestPages(range) : reader.pagesIn(List.of(range))) {
        Page page = PageFormat.decode(row);
        pages.put(page.position(), page);
        spend.accept(2L * row.body().length());
        changes += page.entries().size();
        isWhole &= changes <= MAX_CHANGES && (!page.isCarriedForward() || page.version() <= start);
      }
      isWhole &= LongStream.of(missing).allMatch(this::has);
    }
    return List.copyOf(pages.subMap(startOf(oldest), startOf(newest + 1)).values());
  }

  private boolean has(long version) {
    return !pages.subMap(startOf(version), startOf(version + 1)).isEmpty();
  }

  private void readClosedRows(StoreReader reader, long from) {
    HoldRow last = HoldRow.closed(item, from, new RequestId(item.tenant(), ""), ZERO);
    for (boolean more = true; more && isWhole; ) {
      List<HoldRow> rows = reader.scanHolds(last, false, AT_ONCE);
      more = rows.size() == AT_ONCE;
      for (HoldRow row : rows) {
        last = row;
        more &= row.closedAt() != HoldRow.OPEN;
        if (row.closedAt() != HoldRow.OPEN && closed.add(row)) {
          spend.accept(BYTES_PER_ROW);
        }
      }
      isWhole &= closed.size() <= MAX_CHANGES;
    }
  }

  /** A capture's request names its hold, and a hold's request tells its age. */
  private void readRequests(StoreReader reader) {
    Set<String> ids = new TreeSet<>();
    closed.forEach(row -> ids.add(row.request().text()));
    for (Page page : pages.values()) {
      for (Entry entry : page.entries()) {
        if (entry.operation() == Operation.RESERVE && page.version() > firstVersion()) {
          askedFor.add(entry.requestId());
        } else if (entry.isOfHolds() && !entry.claimant().isEmpty()) {
          ids.add(entry.claimant());
        }
      }
    }
    readRequests(reader, ids.stream());
    readRequests(
        reader,
        requests.values().stream()
            .map(request -> request.call().original())
            .filter(Objects::nonNull));
  }

  private long firstVersion() {
    return pages.firstEntry().getValue().version();
  }

  private void readRequests(StoreReader reader, Stream<String> ids) {
    List<LedgerKey> keys =
        ids.filter(askedFor::add)
            .map(id -> LedgerKey.of(new RequestId(item.tenant(), id)))
            .sorted()
            .toList();
    for (List<LedgerKey> some : Slices.of(keys, AT_ONCE)) {
      for (LedgerRow row : reader.ledgerRows(some)) {
        spend.accept(row.body().length());
        requests.put(row.key().subject().text(), RequestFormat.decode((LedgerRow.OfRequest) row));
      }
    }
  }

  /** Returns the keys of the rows of {@link Changes} that its pages count. */
  Set<LedgerKey> changeRows() {
    return pages.isEmpty() || !isWhole
        ? Set.of()
        : LongStream.rangeClosed(changeRows(pages.firstEntry()) + 1, changeRows(pages.lastEntry()))
            .mapToObj(number -> StockFormat.changesKey(item, number))
            .collect(Collectors.toSet());
  }

  private static long changeRows(Map.Entry<Long, Page> page) {
    return page.getValue().rowState().state().changeRows();
  }
}
