package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.HeadroomException;
import dev.headroom.HeadroomListener;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.internal.InWriter;
import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.Attempt;
import dev.headroom.internal.commit.Failures;
import dev.headroom.internal.commit.Handover;
import dev.headroom.internal.commit.Options;
import dev.headroom.internal.commit.Redo;
import dev.headroom.internal.commit.Strategy;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.TransactionEnd;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a batch of one in the caller's transaction. It never commits and never retries a failure.
 *
 * @param engine whose settings and cache it uses
 * @param store the caller's transaction
 * @param end null if Headroom cannot see how that ends
 */
record Joined(Engine engine, CounterStore store, @Nullable TransactionEnd end) {
  /** Each round gives back a thousand expired holds, or calls a limit function. */
  private static final int MAX_ROUNDS = 1_000;

  <T> T read(Function<StoreReader, T> reads) {
    return Failures.read(store, true, reads);
  }

  /** Reads the newest rows, as a write does, and not those of the transaction's snapshot. */
  <T> T readNewest(Function<StoreReader, T> reads) {
    try (StoreTransaction tx = store.begin(engine.settings.timeout())) {
      T read = reads.apply(tx);
      tx.commit();
      return read;
    } catch (StoreException e) {
      throw Failures.of(e, true);
    }
  }

  Decision run(Command command) {
    InWriter.refuseWrite();
    JoinedQueues queues = engine.joinedQueues;
    Thread caller = Thread.currentThread();
    queues.arrive(command, caller);
    try {
      Decision decision = decide(command);
      queues.locked(command, caller);
      return decision;
    } finally {
      requireNonNullElse(end, tell -> tell.accept(false))
          .tell(committed -> queues.leave(command, caller));
    }
  }

  private Decision decide(Command command) {
    CallLimitResolver resolver = (CallLimitResolver) command.resolver();
    try {
      askBeforeLocking(command, resolver);
      boolean checksHolds = false;
      for (int round = 0; round < MAX_ROUNDS; round++) {
        try {
          Decision decision = attempt(command, checksHolds);
          if (decision instanceof Decision.NeedsLimits needs) {
            needs.questions().forEach(question -> resolver.askAndWait(question, true));
            continue;
          }
          if (!(decision instanceof Decision.Postponed)) {
            return decision;
          }
        } catch (Redo holdsChanged) {
          checksHolds = true;
        }
        engine.settings.listener().onRetry(HeadroomListener.RetryCause.EXPIRED_HOLDS);
      }
    } catch (HeadroomException e) {
      throw e;
    } catch (RuntimeException e) {
      if (e instanceof Handover.Failed) {
        engine.settings.listener().onWriterFailure(requireNonNullElse(e.getCause(), e));
        if (e.getCause() instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
      }
      throw Failures.of(e, true);
    } finally {
      resolver.end();
    }
    throw new NotAppliedException(
        "Too many expired holds are in the way; let the sweeper run", null);
  }

  /**
   * Calls limit functions before any row is locked, since a caller's transaction keeps its locks
   * until it ends.
   */
  private void askBeforeLocking(Command command, CallLimitResolver resolver) {
    if (!command.op().usesOwnLimits()) {
      return;
    }
    long now = engine.settings.now();
    List<CallLine> mayBeStale =
        command.items().stream()
            .filter(item -> !item.counter().isStock() && resolver.resolved(item, now).mayAsk())
            .toList();
    if (!mayBeStale.isEmpty()) {
      Map<CounterId, CounterRow> rows = new HashMap<>();
      read(reader -> reader.counters(mayBeStale.stream().map(CallLine::id).toList()))
          .forEach(row -> rows.put(row.id(), row));
      for (CallLine item : mayBeStale) {
        ResolvedLimit resolved = resolver.resolved(item, now);
        CounterRow row = rows.getOrDefault(item.id(), CounterRow.empty(item.id(), now));
        if (resolved.mustAsk(row, now)) {
          resolver.askOrFollow(Decision.Question.of(item, resolved, row));
        } else if (row.source() == CounterRow.Source.FUNCTION
            && CallLimitResolver.isNearItsEnd(item, row.limitAt(), now)) {
          resolver.refreshAhead(item);
        }
      }
    }
  }

  private Decision attempt(Command command, boolean checksHolds) {
    Settings settings = engine.settings;
    settings.listener().onAttempt(1);
    try (StoreTransaction tx = store.begin(settings.timeout())) {
      List<Command> commands = List.of(command);
      Attempt attempt =
          new Attempt(
              tx, commands, Options.joined(store.isSharded(), checksHolds), settings, engine.cache);
      if (!attempt.lockOrCloseTarget()) {
        attempt.planOnCache();
        Strategy.OPTIMISTIC.apply(attempt, Writers.none(tx), () -> {});
      }
      Plan plan = attempt.plan();
      // Writers come last, so that they run once: a savepoint does not undo all that they may do.
      Handover.run(tx, Handover.of(commands, plan), settings.timeout(), false);
      // Even without a verdict. A rollback to the savepoint would leave gap locks where ids were
      // claimed.
      tx.commit();
      attempt.committed();
      if (plan.expired() > 0) {
        requireNonNullElse(end, tell -> tell.accept(true))
            .tell(
                committed -> {
                  if (committed) {
                    settings.listener().onExpired(plan.expired());
                  }
                });
      }
      return plan.decisions().get(0);
    }
  }

  /** Reports a call as applied only once the caller's transaction has committed. */
  void report(Operation operation, Outcome.Applied outcome, long nanos) {
    HeadroomListener listener = engine.settings.listener();
    requireNonNullElse(end, tell -> tell.accept(false))
        .tell(
            committed -> {
              if (committed) {
                listener.onOutcome(operation, outcome, nanos);
              } else {
                listener.onUncommitted(operation, outcome, nanos);
              }
            });
  }
}
