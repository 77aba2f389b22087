package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.Attempt;
import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.Redo;
import dev.headroom.internal.commit.RowCache;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One transaction for a batch. It answers the calls that get a verdict, and returns a {@link
 * Result} from which the scheduler decides what happens to the rest.
 */
final class BatchRun {
  private static final Logger log = LoggerFactory.getLogger(BatchRun.class);
  private static final long QUICK_FUNCTION_MILLIS = 150;

  /**
   * What all batches share.
   *
   * @param onPlanned told when a batch can be followed
   */
  record Context(
      CounterStore store,
      Settings settings,
      RowCache cache,
      LongSupplier nanos,
      Runnable onPlanned) {}

  private final Context context;
  private final Batch batch;
  private final List<Call> calls;
  private final List<Command> commands;
  private final Map<Call, Decision.Postponed> postponed = new HashMap<>(0);
  private @Nullable StoreTransaction tx;
  private @Nullable Attempt attempt;
  private @Nullable Writers writers;

  BatchRun(Context context, Batch batch) {
    this.context = context;
    this.batch = batch;
    this.calls = batch.calls;
    this.commands = new ArrayList<>(calls.size());
    calls.forEach(call -> commands.add(call.command));
  }

  Result run() {
    Result failure = prepare();
    return failure != null ? failure : commit();
  }

  /**
   * Plans, locks and writes. If it returns null, the transaction is open and {@link #commit} must
   * follow.
   */
  @Nullable Result prepare() {
    if (calls.isEmpty()) {
      return end(Ending.OVERTAKEN, null);
    }
    try {
      context.settings.listener().onAttempt(calls.size());
      batch.connecting = true;
      tx = context.store.begin(batch.lockWait);
      batch.connecting = false;
      attempt =
          new Attempt(tx, commands, requireNonNull(batch.options), context.settings, context.cache);
      attempt.lockTargets();
      attempt.planOnCache();
      if (askQuickFunctions(attempt.plan())) {
        attempt.planOnCache();
      }
      allowFollower();
      writers =
          new Writers(
              tx,
              commands,
              new Writers.Terms(batch.writerLimit, batch.firstPart, context.nanos),
              batch.strategy);
      batch.strategy.apply(attempt, writers, this::awaitTurn);
      return null;
    } catch (Throwable e) {
      return failed(e);
    }
  }

  /**
   * Waits briefly for limit functions that have been quick, so that their calls stay in this batch.
   */
  private boolean askQuickFunctions(Plan plan) {
    List<CompletableFuture<?>> answers = new ArrayList<>(0);
    for (int i = 0; i < calls.size(); i++) {
      Call call = calls.get(i);
      if (plan.decisions().get(i) instanceof Decision.NeedsLimits needs
          && call.resolver().areQuick(needs.questions())) {
        answers.add(
            call.ask(needs)
                .orTimeout(QUICK_FUNCTION_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(
                    late -> {
                      call.resolver().areSlow(needs.questions());
                      return null;
                    }));
      }
    }
    answers.forEach(CompletableFuture::join);
    return !answers.isEmpty();
  }

  private void allowFollower() {
    if (batch.mayLead()) {
      batch.expected =
          requireNonNull(attempt).plan().accounts().stream().map(Account::current).toList();
      context.onPlanned.run();
    }
  }

  private void awaitTurn() {

    Batch ahead = batch.ahead;
    // The batch ahead may need this one's connection to finish, so the wait is short.
    if (ahead != null && !ahead.ended.copy().completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
      throw new StoreException(StoreException.Kind.LOCKED, "The batch ahead did not finish", null);
    }
    batch.ahead = null;
  }

  Result commit() {
    Plan plan = requireNonNull(attempt).plan();
    List<Decision> decisions = plan.decisions();
    for (int i = 0; i < calls.size(); i++) {
      if (!(decisions.get(i) instanceof Decision.Postponed) && !calls.get(i).beginCommit()) {
        return end(Ending.CALL_ENDED, null);
      }
    }
    try {
      requireNonNull(tx).commit();
    } catch (Throwable e) {
      return commitFailed(plan, e);
    }
    attempt.committed();
    for (int i = 0; i < calls.size(); i++) {
      if (decisions.get(i) instanceof Decision.Postponed why) {
        postponed.put(calls.get(i), why);
      }
    }
    Result result = end(Ending.COMMITTED, null);
    if (plan.expired() > 0) {
      context.settings.listener().onExpired(plan.expired());
    }
    for (int i = 0; i < calls.size(); i++) {
      if (!(decisions.get(i) instanceof Decision.Postponed)) {
        calls.get(i).answer(decisions.get(i));
      }
    }
    return result;
  }

  private Result commitFailed(Plan plan, Throwable e) {
    if (e instanceof StoreException known && known.kind() == StoreException.Kind.ROLLED_BACK) {
      return end(Ending.DEADLOCK, e);
    }
    if (e instanceof StoreException known && known.kind() == StoreException.Kind.REFUSED) {
      calls.forEach(call -> call.notCommitted(null));
      return failed(
          e.getCause() instanceof StoreException why ? requireNonNull(attempt).explain(why) : e);
    }
    // The retry inserts the same ids. That blocks until the old transaction has ended, and then
    // shows whether it committed.
    log.warn("The commit of {} calls got no answer; finding out: {}", calls.size(), e.toString());
    for (int i = 0; i < calls.size(); i++) {
      calls.get(i).doubt(plan.decisions().get(i), plan, e);
    }
    return end(Ending.UNKNOWN_COMMIT, e);
  }

  private Result failed(Throwable e) {
    closeTransaction();
    Ending ending = Ending.of(e);
    // The error may come from the locks of the batch ahead, whose calls must run first in any case.
    if (batch.ahead != null
        && ending != Ending.ENDED_BY_WRITER
        && ending != Ending.WRITER_TROUBLE) {
      return end(Ending.OVERTAKEN, e);
    }
    if (ending == Ending.ENDED_BY_WRITER) {
      try (StoreTransaction later = context.store.begin(context.settings.timeout())) {
        requireNonNull(attempt).completeIn(later);
      } catch (RuntimeException again) {
        log.error(
            "A writer has committed {} calls, and their amounts could not be taken",
            calls.size(),
            again);
      }
    }
    if (ending == Ending.LOCKED && attempt != null) {
      postponed.putAll(new LockProbe(context.store, context.settings).findBlocked(calls, attempt));
    }
    return end(ending, e);
  }

  private Result end(Ending ending, @Nullable Throwable why) {
    closeTransaction();
    batch.ahead = null;
    batch.ended.complete(ending == Ending.COMMITTED && postponed.isEmpty());
    if (ending != Ending.COMMITTED) {
      log.debug("A batch of {} calls ended with {}", calls.size(), ending, why);
      for (Call call : calls) {
        if (ending == Ending.ENDED_BY_WRITER) {
          call.beginCommit();
        } else {
          call.notCommitted(why instanceof Redo ? null : why);
        }
      }
    }
    return new Result(
        ending,
        why,
        postponed,
        writers == null ? Writers.Report.NONE : writers.report(),
        attempt != null && attempt.wasAsCached(),
        attempt != null && attempt.foundRepeats());
  }

  private void closeTransaction() {
    StoreTransaction open = tx;
    tx = null;
    if (open != null) {
      open.close();
    }
  }
}
