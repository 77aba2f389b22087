package dev.headroom.internal.memory;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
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

/** The rows of all tenants, and the reads on them. */
class Tables implements StoreReader {

  final NavigableMap<CounterId, CounterRow> counters;
  final NavigableMap<CounterRow, CounterRow> countersByDue;
  final NavigableMap<LedgerKey, LedgerRow> ledger;
  final NavigableMap<HoldRow, HoldRow> holds;

  Tables() {
    counters = new TreeMap<>();
    countersByDue =
        new TreeMap<>(Comparator.comparingLong(CounterRow::nextDue).thenComparing(CounterRow::id));
    ledger = new TreeMap<>();
    holds = new TreeMap<>(HoldRow.ORDER);
  }

  /** Shares the other's rows. */
  Tables(Tables other) {
    counters = other.counters;
    countersByDue = other.countersByDue;
    ledger = other.ledger;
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
                  which == HoldRow.Which.DUE ? now : Micros.ALLOCATED - 1,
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
              HoldRow.beforeAll(id),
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
                ledger
                    .subMap(
                        past(range.counter(), range.after()), past(range.counter(), range.upTo()))
                    .values()
                    .stream())
        .map(LedgerRow.OfHistory.class::cast)
        .toList();
  }

  @Override
  public Optional<LedgerRow.OfRequest> request(RequestId id) {
    return Optional.ofNullable((LedgerRow.OfRequest) ledger.get(LedgerKey.of(id)));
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
  public List<LedgerRow.OfHistory> pages(
      CounterId counter, long position, boolean newestFirst, int max) {
    if (!newestFirst) {
      return pages(past(counter, position), counter, max);
    }
    return next(
            ledger.descendingMap(),
            past(counter, position - 1),
            max,
            row -> row instanceof LedgerRow.OfHistory page && page.counter().equals(counter))
        .stream()
        .map(LedgerRow.OfHistory.class::cast)
        .toList();
  }

  @Override
  public List<LedgerRow.OfHistory> scanPages(CounterId after, CounterId last, int max) {
    return pages(past(after, Long.MAX_VALUE), last, max);
  }

  private List<LedgerRow.OfHistory> pages(LedgerKey after, CounterId last, int max) {
    return next(
            ledger,
            after,
            max,
            row -> row instanceof LedgerRow.OfHistory page && page.counter().compareTo(last) <= 0)
        .stream()
        .map(LedgerRow.OfHistory.class::cast)
        .toList();
  }

  private static LedgerKey past(CounterId counter, long position) {
    return new LedgerKey(LedgerKey.Kind.HISTORY, counter, position, Long.MAX_VALUE);
  }

  @Override
  public List<CounterRow> scanCounters(List<CounterRow.Range> ranges, int max) {
    return ranges.stream()
        .flatMap(
            range ->
                next(counters, range.after(), max, row -> row.id().compareTo(range.before()) < 0)
                    .stream())
        .limit(max)
        .toList();
  }

  @Override
  public List<LedgerRow> ledgerRows(List<LedgerKey> keys) {
    return keys.stream().map(ledger::get).filter(Objects::nonNull).toList();
  }

  @Override
  public LedgerRow.Chunk scanLedger(LedgerKey after, boolean laterSubjects, int max) {
    List<LedgerRow> rows =
        next(
            ledger,
            after,
            max,
            row ->
                row.key().kind() == after.kind()
                    && isWithin(row.key().subject(), after.subject(), laterSubjects));
    return new LedgerRow.Chunk(rows, rows.size() < max);
  }

  @Override
  public List<HoldRow> scanHolds(HoldRow after, boolean laterCounters, int max) {
    return next(holds, after, max, row -> isWithin(row.counter(), after.counter(), laterCounters));
  }

  private static boolean isWithin(RowId id, RowId start, boolean orLater) {
    return orLater ? id.tenant().equals(start.tenant()) : id.equals(start);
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
    return Stream.concat(
            Stream.ofNullable(counters.higherKey(new CounterId(next, "", null))),
            Stream.ofNullable(ledger.higherKey(LedgerKey.first(LedgerKey.Kind.ALL_FEEDS, next)))
                .map(LedgerKey::subject))
        .map(RowId::tenant)
        .min(Comparator.naturalOrder());
  }

  /** A loop, because a stream over a part of a tree would first count all of that part. */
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
