package dev.headroom.internal.memory;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of all tenants, and the reads on them. */
class Tables implements StoreReader {
  static final Comparator<LedgerRow.OfHistory> PAGE_ORDER =
      Comparator.comparing(LedgerRow.OfHistory::counter)
          .thenComparingLong(LedgerRow.OfHistory::position)
          .thenComparingLong(LedgerRow.OfHistory::attempt);

  final NavigableMap<CounterId, CounterRow> counters;
  final NavigableMap<CounterRow, CounterRow> countersByDue;
  final NavigableMap<RequestId, LedgerRow.OfRequest> requests;
  final NavigableMap<LedgerRow.OfHistory, LedgerRow.OfHistory> pages;
  final NavigableMap<HoldRow, HoldRow> holds;

  Tables() {
    counters = new TreeMap<>();
    countersByDue =
        new TreeMap<>(Comparator.comparingLong(CounterRow::nextDue).thenComparing(CounterRow::id));
    requests = new TreeMap<>();
    pages = new TreeMap<>(PAGE_ORDER);
    holds = new TreeMap<>(HoldRow.ORDER);
  }

  /** Shares the other's rows. */
  Tables(Tables other) {
    counters = other.counters;
    countersByDue = other.countersByDue;
    requests = other.requests;
    pages = other.pages;
    holds = other.holds;
  }

  @Override
  public List<CounterRow> counters(List<CounterId> ids) {
    return ids.stream().map(counters::get).filter(Objects::nonNull).toList();
  }

  @Override
  public List<CounterRow.WithHolds> countersWithHolds(
      List<CounterId> ids, long now, HoldRow.Which which) {
    List<CounterRow.WithHolds> found = new ArrayList<>();
    for (CounterRow row : counters(ids)) {
      CounterId id = row.id();
      List<HoldRow> rows =
          which == HoldRow.Which.OPEN_THEN
              ? next(
                  holds,
                  beforeClosed(id, now + 1),
                  Integer.MAX_VALUE,
                  hold -> hold.counter().equals(id))
              : holds(
                  List.of(id),
                  Long.MIN_VALUE,
                  which == HoldRow.Which.DUE ? now : Micros.NEVER,
                  Integer.MAX_VALUE);
      found.add(new CounterRow.WithHolds(row, HoldRow.Sum.of(rows, now)));
    }
    return found;
  }

  private static HoldRow beforeClosed(CounterId counter, long closedAt) {
    return HoldRow.closed(counter, closedAt, new RequestId(counter.tenant(), ""), ZERO);
  }

  @Override
  public List<HoldRow> closedHolds(List<CounterId> ids, long before, int max) {
    List<HoldRow> found = new ArrayList<>();
    for (CounterId id : ids) {
      found.addAll(
          next(
              holds,
              beforeClosed(id, Long.MIN_VALUE),
              max - found.size(),
              hold -> hold.counter().equals(id) && hold.closedAt() < before));
    }
    return found;
  }

  @Override
  public List<LedgerRow.OfHistory> pagesIn(List<LedgerRow.Range> ranges) {
    return ranges.stream()
        .flatMap(
            range ->
                pages
                    .subMap(
                        past(range.counter(), range.after()), past(range.counter(), range.upTo()))
                    .values()
                    .stream())
        .toList();
  }

  @Override
  public Optional<LedgerRow.OfRequest> request(RequestId id) {
    return Optional.ofNullable(requests.get(id));
  }

  @Override
  public List<HoldRow> holds(List<CounterId> ids, long after, long upTo, int max) {
    List<HoldRow> found = new ArrayList<>();
    for (CounterId id : ids) {
      found.addAll(
          next(
              holds,
              HoldRow.before(id, after + 1),
              max - found.size(),
              hold -> hold.counter().equals(id) && hold.expiresAt() <= upTo));
    }
    return found;
  }

  @Override
  public List<LedgerRow.OfHistory> pages(CounterId counter, long afterPosition, int max) {
    return next(pages, past(counter, afterPosition), max, page -> page.counter().equals(counter));
  }

  @Override
  public List<LedgerRow.OfHistory> scanPages(CounterId after, CounterId last, int max) {
    return next(
        pages, past(after, Long.MAX_VALUE), max, page -> page.counter().compareTo(last) <= 0);
  }

  private static LedgerRow.OfHistory past(CounterId counter, long position) {
    return new LedgerRow.OfHistory(counter, position, Long.MAX_VALUE, 0, "");
  }

  @Override
  public List<CounterRow> scanCounters(CounterId after, int max) {
    return next(counters, after, max, row -> row.id().tenant().equals(after.tenant()));
  }

  @Override
  public List<LedgerRow.OfRequest> scanRequests(RequestId after, int max) {
    return next(requests, after, max, row -> row.id().tenant().equals(after.tenant()));
  }

  @Override
  public List<CounterRow> scanDueCounters(long now, int max) {
    return countersByDue.values().stream()
        .takeWhile(row -> row.nextDue() <= now)
        .limit(max)
        .toList();
  }

  @Override
  public Optional<String> nextTenant(String after) {
    String next = after + '\0';
    return Stream.<@Nullable RowId>of(
            counters.higherKey(new CounterId(next, "", null)),
            requests.higherKey(new RequestId(next, "")))
        .flatMap(Stream::ofNullable)
        .map(RowId::tenant)
        .min(Comparator.naturalOrder());
  }

  /** A stream over a part of a tree would first count all of it. */
  private static <K, V> List<V> next(
      NavigableMap<K, V> table, K after, int max, Predicate<V> inRange) {
    List<V> rows = new ArrayList<>();
    for (V row : table.tailMap(after, false).values()) {
      if (rows.size() == max || !inRange.test(row)) {
        break;
      }
      rows.add(row);
    }
    return rows;
  }
}
