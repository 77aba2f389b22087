package dev.headroom.internal.schedule;

import dev.headroom.internal.Halving;
import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.Attempt;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds out what someone else has locked, in transactions that always roll back. */
record LockProbe(CounterStore store, Settings settings) {
  private static final int MAX_BODY = 4_096;
  private static final int MAX_HOLDS = 100;

  /** Returns the calls of a failed attempt that need a locked row, each with that row. */
  Map<Call, Decision.Postponed> findBlocked(List<Call> calls, Attempt attempt) {
    Map<RowId, List<Call>> needing = new HashMap<>();
    for (Call call : calls) {
      attempt
          .locksOf(call.command)
          .forEach(row -> needing.computeIfAbsent(row, r -> new ArrayList<>()).add(call));
    }
    Map<Call, Decision.Postponed> blocked = new HashMap<>();
    // Counters come first: they are fewer, and one that is locked spares the search for its calls'
    // ids.
    for (Class<? extends RowId> kind : List.of(CounterId.class, RequestId.class)) {
      Predicate<RowId> wanted =
          row ->
              kind.isInstance(row)
                  && !blocked.keySet().containsAll(needing.getOrDefault(row, List.of()));
      Halving.search(
          needing.keySet().stream().filter(wanted).sorted().toList(),
          rows -> areFree(rows.stream().filter(wanted).toList(), Duration.ZERO),
          row ->
              needing
                  .getOrDefault(row, List.of())
                  .forEach(call -> blocked.putIfAbsent(call, new Decision.Locked(row))));
    }
    return blocked;
  }

  /**
   * Returns whether the sorted rows, and the holds that go with them, could be locked within the
   * time.
   */
  boolean areFree(List<RowId> rows, Duration lockWait) {
    if (rows.isEmpty()) {
      return true;
    }
    List<RequestId> ids =
        rows.stream().filter(RequestId.class::isInstance).map(RequestId.class::cast).toList();
    List<CounterId> counters =
        rows.stream().filter(CounterId.class::isInstance).map(CounterId.class::cast).toList();
    List<HoldRow> holds = new ArrayList<>();
    long now = settings.now();
    try (StoreTransaction tx = store.begin(lockWait)) {
      // In some databases, only an insert waits for another transaction's uncommitted insert.
      if (!ids.isEmpty()) {
        List<LedgerRow.OfRequest> found = tx.lockRequests(ids, MAX_BODY);
        if (found.size() < ids.size()) {
          tx.claim(ids.stream().map(LedgerRow.OfRequest::placeholder).toList());
        }
        found.stream()
            .filter(row -> row.size() <= MAX_BODY)
            .forEach(row -> holds.addAll(RequestFormat.decode(row).holdRows(row.id())));
      }
      if (!counters.isEmpty()) {
        List<CounterRow> found = tx.lockCounters(counters);
        if (found.size() < counters.size()) {
          tx.createCounters(counters.stream().map(id -> CounterRow.empty(id, now)).toList());
        }
        if (found.stream().anyMatch(row -> row.nextDue() <= now)) {
          holds.addAll(tx.holds(counters, Long.MIN_VALUE, now, MAX_HOLDS));
        }
      }
      if (!holds.isEmpty()) {
        tx.edit(Edit.deleteHolds(holds.stream().sorted(HoldRow.ORDER).toList()));
      }
      return true;
    } catch (RuntimeException e) {
      // Any other failure is for the calls' own transaction, which knows what to do about it.
      return !(e instanceof StoreException known && known.kind() == StoreException.Kind.LOCKED);
    }
  }
}
