package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.Maintenance;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.RequestRecord;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.internal.Texts;
import dev.headroom.internal.rules.Command;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** One tenant's blocking API, on its own or joined. */
final class View extends Commands<Outcome> implements Headroom {
  private final Reads reads;

  View(Engine engine, Scope scope) {
    super(engine, scope);
    this.reads = new Reads(scope, engine.settings.clock());
  }

  @Override
  Outcome run(Operation operation, Supplier<Command> supplier) {
    long started = System.nanoTime();
    Outcome outcome;
    try {
      Command command = supplier.get();
      outcome = Outcomes.of(scope.runner().run(scope.tenant(), command, started), command);
    } catch (RuntimeException e) {
      engine.settings.listener().onFailure(operation, e, System.nanoTime() - started);
      throw e;
    }
    long nanos = System.nanoTime() - started;
    HeadroomListener listener = engine.settings.listener();
    if (outcome instanceof Outcome.Applied applied) {
      scope
          .end()
          .tell(
              committed -> {
                if (committed) {
                  listener.onOutcome(operation, applied, nanos);
                } else {
                  listener.onUncommitted(operation, applied, nanos);
                }
              });
    } else {
      listener.onOutcome(operation, outcome, nanos);
    }
    return outcome;
  }

  @Override
  public Balance balance(Counter counter, Instant inWindow) {
    List<Counter> one = List.of(requireNonNull(counter, "counter"));
    return requireNonNull(reads.levels(one, inWindow, false).get(counter)).balance();
  }

  @Override
  public Map<Counter, Balance> balances(Collection<Counter> counters) {
    Map<Counter, Balance> balances = new LinkedHashMap<>();
    reads.levels(counters, now(), false).forEach((c, level) -> balances.put(c, level.balance()));
    return balances;
  }

  @Override
  public Map<Counter, StockLevel> levels(Collection<Counter> counters) {
    return reads.levels(counters, now(), true);
  }

  @Override
  public List<Shortfall> check(List<Line> lines) {
    return reads.check(lines);
  }

  @Override
  public Optional<RequestRecord> request(String requestId) {
    return reads.request(requestId);
  }

  @Override
  public List<HistoryEntry> history(Counter counter, long after, int max) {
    if (requireNonNull(counter, "counter").windowUnit().isPresent()) {
      throw new IllegalArgumentException(
          "Each window of " + counter + " has its own history; pass inWindow");
    }
    return reads.history(counter, now(), after, max);
  }

  @Override
  public List<HistoryEntry> history(Counter counter, Instant inWindow, long after, int max) {
    return reads.history(counter, inWindow, after, max);
  }

  @Override
  public long recountAll(
      String bulkId,
      Iterable<StockLevel.Count> counts,
      Consumer<Counter> stale,
      LongConsumer progress) {
    return new BulkRecount(this, bulkId, stale)
        .run(requireNonNull(counts, "counts").iterator(), progress);
  }

  @Override
  public Headroom tenant(String tenant) {
    return new View(engine, scope.forTenant(Texts.checked("tenant", tenant)));
  }

  @Override
  public AsyncHeadroom async() {
    if (scope.joined()) {
      throw new IllegalStateException(
          "async() cannot join a transaction; call it on the instance that commits on its own");
    }
    return new AsyncView(engine, scope);
  }

  @Override
  public Maintenance maintenance() {
    return engine.upkeep;
  }

  private Instant now() {
    return engine.settings.clock().instant();
  }
}
