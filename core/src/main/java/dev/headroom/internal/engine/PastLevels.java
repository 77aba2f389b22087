package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.plan.Account;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where counters stood at an earlier time. The cost follows the number of changes since. */
record PastLevels(Reads reads, List<HoldRow> addedRows) {
  /** How many transactions' pages one query may bring. */
  private static final int VERSIONS_AT_ONCE = 256;

  PastLevels(Reads reads) {
    this(reads, List.of());
  }

  Map<Counter, StockLevel> of(Collection<Counter> counters, Instant time, boolean withHeld) {
    Instant then = time.isAfter(reads.in().time()) ? reads.in().time() : time;
    long asOf = Micros.of(then);
    List<CallLine> items = reads.items(counters, then);
    for (CallLine item : items) {
      if (item.id().recoversOverTime()) {
        throw new IllegalArgumentException(
            item.counter()
                + " has a rolling window or refills, and so can only be read as it is now");
      }
    }
    Levels levels = new Levels(reads);
    Map<CounterId, CounterRow.WithHolds> stored =
        levels.stored(items, asOf, withHeld ? HoldRow.Which.OPEN_THEN : HoldRow.Which.DUE);
    Set<Counter> pausedLots = levels.pausedLots(items);
    Map<Counter, Rewind> rewinds = new LinkedHashMap<>();
    for (CallLine item : items) {
      CounterRow.WithHolds read = requireNonNull(stored.get(item.id()));
      List<HoldRow.Sum> sums = new ArrayList<>(read.holds());
      sums.addAll(HoldRow.Sum.of(addedRows, asOf));
      CounterRow.WithHolds found = new CounterRow.WithHolds(read.row(), sums);
      if (found.holds().stream().anyMatch(holds -> holds.lapsesAt() == HoldRow.UNTIMED)) {
        throw Rewind.tooOld(item.counter(), asOf);
      }
      long version = found.row().version();
      if (item.period() != null) {
        reads
            .item(item.counter().at(item.period().start()), then)
            .requireKept(found.row(), reads.engine().settings.retention(), reads.now());
      }
      Account account = version == 0 ? levels.account(item, found) : Account.asRead(found, asOf);
      CounterReading reading = new CounterReading(item, account, found.holds(), asOf);
      reading.lotIsPaused = pausedLots.contains(item.asNamed());
      rewinds.put(item.asNamed(), new Rewind(reading, asOf));
    }
    List<Rewind> going = new ArrayList<>(rewinds.values());
    for (int versions = 2; ; versions = Math.min(2 * versions, VERSIONS_AT_ONCE)) {
      going.removeIf(Rewind::isDone);
      if (going.isEmpty()) {
        break;
      }
      for (int from = 0, step = VERSIONS_AT_ONCE / versions; from < going.size(); from += step) {
        goBack(going.subList(from, Math.min(from + step, going.size())), versions);
      }
    }
    Map<Counter, StockLevel> past = new LinkedHashMap<>();
    Duration retention = reads.engine().settings.retention();
    long keptSince = retention == null ? Long.MIN_VALUE : reads.now() - Micros.of(retention);
    rewinds.forEach((counter, rewind) -> past.put(counter, rewind.level(keptSince)));
    return past;
  }

  private void goBack(List<Rewind> rewinds, int versions) {
    List<LedgerRow.Range> ranges =
        rewinds.stream().map(rewind -> rewind.next(versions)).distinct().toList();
    Map<CounterId, List<LedgerRow.OfHistory>> pages =
        reads.read(reader -> reader.pagesIn(ranges)).stream()
            .collect(Collectors.groupingBy(LedgerRow.OfHistory::counter));
    rewinds.forEach(
        rewind ->
            rewind.undo(pages.getOrDefault(rewind.next(versions).counter(), List.of()), versions));
  }
}
