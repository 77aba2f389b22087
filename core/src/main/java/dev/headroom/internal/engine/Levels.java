package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Lot;
import dev.headroom.NotAppliedException;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.LaterWindowReads;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.LaterWindows;
import dev.headroom.internal.plan.LimitAccount;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.internal.plan.Sourcing;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Piece;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads counters' present figures, as a write would find them. */
record Levels(Reads reads) {
  Map<Counter, StockLevel> of(List<CallLine> items) {
    return each(items, HoldRow.Which.OPEN, reading -> reading.level(reads.now(), true));
  }

  /** Summing open holds costs a row for each, so it is done only for the balance of a lot. */
  Map<Counter, Balance> balances(List<CallLine> items) {
    boolean ofLots = items.stream().anyMatch(item -> !item.lots().isEmpty());
    return each(items, ofLots ? HoldRow.Which.OPEN : HoldRow.Which.DUE, CounterReading::balance);
  }

  private <T> Map<Counter, T> each(
      List<CallLine> items, HoldRow.Which which, Function<CounterReading, T> answer) {
    long now = reads.now();
    Map<CounterId, CounterRow.WithHolds> stored = stored(items, now, which);
    Set<Counter> pausedLots = pausedLots(items);
    Map<Counter, T> answers = new LinkedHashMap<>();
    for (CallLine item : items) {
      CounterRow.WithHolds found = requireNonNull(stored.get(item.id()));
      answers.computeIfAbsent(
          item.asNamed(),
          counter -> {
            Account account = account(item, found);
            CounterReading reading =
                new CounterReading(item, account, account.withAllocations(found.holds()), now);
            // An item's row has only the lots with free units, and is right about those.
            if (reading.lot != null && Part.at(reading.freeLots, reading.lot).signum() == 0) {
              reading.lotIsPaused = pausedLots.contains(counter);
            }
            return answer.apply(reading);
          });
    }
    return answers;
  }

  /** Returns those of the counters that are paused lots. */
  Set<Counter> pausedLots(List<CallLine> items) {
    Map<LedgerKey, Counter> lots = new TreeMap<>();
    for (CallLine item : items) {
      item.lots()
          .keySet()
          .forEach(
              lot -> lots.put(StockFormat.lotKey(item.id(), LotInfo.keyOf(lot)), item.asNamed()));
    }
    return lots.isEmpty()
        ? Set.of()
        : reads.read(reader -> reader.ledgerRows(List.copyOf(lots.keySet()))).stream()
            .filter(row -> StockFormat.lot(row).paused())
            .map(row -> lots.get(row.key()))
            .collect(Collectors.toSet());
  }

  /** Returns a row for each line. A counter that is not stored gets an empty row. */
  Map<CounterId, CounterRow.WithHolds> stored(
      List<CallLine> items, long time, HoldRow.Which which) {
    List<CounterId> ids = items.stream().map(CallLine::id).distinct().sorted().toList();
    Map<CounterId, CounterRow.WithHolds> stored = new HashMap<>();
    if (!ids.isEmpty()) {
      reads
          .read(reader -> ConsistentRead.read(reader, ids, time, which))
          .forEach(found -> stored.put(found.row().id(), found));
    }
    ids.forEach(
        id ->
            stored.computeIfAbsent(
                id, missing -> new CounterRow.WithHolds(CounterRow.empty(id, time), List.of())));
    return stored;
  }

  /** Brings a limit's amount and window up to date, as a write would, unless the window is over. */
  Account account(CallLine item, CounterRow.WithHolds found) {
    long now = reads.now();
    CounterRow row = found.row();
    Account account = Account.asRead(found, now);
    item.requireKept(row, reads.engine().settings.retention(), now);
    if (account instanceof LimitAccount limit && !item.keepsItsLimit(row, now)) {
      limit.updateLimit("", item, resolvedFor(item, row, now), now);
    }
    return account;
  }

  private ResolvedLimit resolvedFor(CallLine item, CounterRow row, long now) {
    Settings settings = reads.engine().settings;
    CallLimitResolver resolver = (CallLimitResolver) reads.in().resolver();
    resolver.use(List.of(item), now);
    ResolvedLimit resolved = resolver.resolved(item, now);
    boolean needsAmount = row.version() == 0 && resolved.source() == CounterRow.Source.FUNCTION;
    long deadline = System.nanoTime() + settings.timeout().toNanos();
    while (resolved.mustAsk(row, now) || (needsAmount && resolved.amount() == null)) {
      if (resolved.failure() != null) {
        throw resolved.failure();
      }
      if (System.nanoTime() - deadline > 0) {
        throw new NotAppliedException(
            "Timed out waiting for the limit function of " + item.counter(), null);
      }
      resolver.askAndWait(
          Decision.Question.of(item, resolved, row),
          reads.joined() != null || settings.callersTransaction().getAsBoolean());
      resolved = resolver.resolved(item, now);
    }
    return resolved;
  }

  List<Shortfall> check(List<? extends Demand> demands) {
    Arguments.Demands placed = reads.in().demands(demands);
    List<CallLine> items = placed.items();
    Map<CounterId, CounterRow.WithHolds> stored = stored(items, reads.now(), HoldRow.Which.DUE);
    Map<CounterId, Account> accounts = new HashMap<>();
    for (CallLine item : items) {
      Account account = account(item, requireNonNull(stored.remove(item.id())));
      // The lots of many items would fill the heap.
      accounts.put(
          item.id(),
          account instanceof StockAccount stock && item.lots().isEmpty()
              ? stock.withoutLots(reads.now())
              : account);
    }
    Sourcing sourcing = source(placed, accounts, new LaterWindowReads());
    return Outcomes.shortfalls(
        sourcing.rejections().stream().map(CounterRejection::shortfall).toList(), items);
  }

  private Sourcing source(
      Arguments.Demands placed, Map<CounterId, Account> accounts, LaterWindowReads laterReads) {
    long now = reads.now();
    LaterWindows later = new LaterWindows(laterReads.soFar(), accounts, now);
    for (CallLine line : placed.items()) {
      if (line.canGoToALaterWindow()) {
        later.offer(line, reads.in().resolver().resolved(line, now), placed.items());
      }
    }
    Sourcing sourcing =
        Sourcing.of(
            placed.items().stream().map(CallLine::charge).toList(),
            placed.draws(),
            true,
            id -> requireNonNull(accounts.get(id)),
            now);
    return later.isComplete()
        ? sourcing
        : source(placed, accounts, reads.read(reader -> laterReads.read(reader, later, now)));
  }

  List<Lot> lots(Counter counter) {
    List<CallLine> items =
        reads.in().stockLines("lots", List.of(requireNonNull(counter, "counter").line(ZERO)));
    CounterRow.WithHolds found =
        stored(items, reads.now(), HoldRow.Which.DUE).values().iterator().next();
    List<Lot> lots = new ArrayList<>();
    for (Piece piece :
        ((StockAccount) Account.asRead(found, reads.now())).inventory().shelf().pieces()) {
      LotInfo lot = requireNonNull(piece.lot());
      Optional<String> name = Optional.ofNullable(lot.name());
      if (lot.key() != LotInfo.UNDATED
          && (counter.lotName().isEmpty() || counter.lotName().equals(name))) {
        lots.add(new Lot(Micros.orMax(lot.deadline()), piece.amount(), name, lot.paused()));
      }
    }
    return lots;
  }
}
