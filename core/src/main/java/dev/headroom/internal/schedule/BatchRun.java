package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;

import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.internal.Halving;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Settings;
import dev.headroom.internal.commit.Attempt;
import dev.headroom.internal.commit.Batching;
import dev.headroom.internal.commit.Handover;
import dev.headroom.internal.commit.Hints;
import dev.headroom.internal.plan.Account;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.StoreWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One transaction for a batch. It answers the calls that it can, and notes why it could not answer
 * the rest.
 */
final class BatchRun implements Batching {
  private static final Logger log = LoggerFactory.getLogger(BatchRun.class);
  private static final long BRIEF_MILLIS = 150;

  /** What all batches share. The last is told when one has published its guess. */
  record Context(CounterStore store, Settings settings, Hints hints, Runnable onGuess) {}

  private final Context context;
  final Batch batch;
  private final List<Call> calls;
  private final Set<Command> sized = new HashSet<>(0);
  private @Nullable StoreTransaction tx;
  private @Nullable Attempt attempt;
  private @Nullable Plan plan;

  /** The writer that is running, or that has failed. */
  private volatile @Nullable WriterRun writing;

  private boolean writesAhead;

  BatchRun(Context context, Batch batch) {
    this.context = context;
    this.batch = batch;
    this.calls = batch.calls;
  }

  /**
   * Locks, plans and writes. If it returns true, the transaction is open and {@link #commit} must
   * follow.
   */
  boolean prepare() {
    try {
      if (!calls.isEmpty()) {
        context.settings.listener().onAttempt(calls.size());
        List<Command> commands = new ArrayList<>(calls.size());
        boolean checksHolds = false;
        for (Call call : calls) {
          commands.add(call.command);
          checksHolds |= call.checksHolds;
          if (call.storedLines > 0) {
            sized.add(call.command);
          }
        }
        plan = writeAll(commands, checksHolds);
        if (plan != null) {
          return true;
        }
        setback(
            RetryCause.SPLIT,
            new IllegalStateException("The outcome changed while a slow writer ran"));
      }
    } catch (WriterRun.TakenOver e) {
      throw e;
    } catch (Throwable e) {
      recover(e);
    }
    end(false);
    return false;
  }

  /**
   * A slow writer must not run under the counters' locks. So a trial finds the verdicts and rolls
   * back, the writer runs first, and its rows stand only if the real verdicts agree. Returns null
   * if they do not.
   */
  private @Nullable Plan writeAll(List<Command> commands, boolean checksHolds) {
    begin();
    Plan planned = attempt(commands, checksHolds);
    List<Handover> handovers = Handover.of(commands, planned);
    writesAhead =
        batch.aside && !handovers.isEmpty() && commands.stream().anyMatch(slowWriters()::serve);
    if (!writesAhead) {
      runWriters(handovers, 0);
      return planned;
    }
    closeTransaction();
    begin();
    // Among several calls, one may be the cause, and there must be time to find it.
    runWriters(handovers, context.settings.timeout().toNanos() / (calls.size() == 1 ? 3 : 10));
    commands.forEach(command -> command.triedAt(planned.at()));
    try {
      Plan actual = attempt(commands, checksHolds);
      return Handover.settle(handovers, Handover.of(commands, actual)) ? actual : null;
    } finally {
      commands.forEach(command -> command.triedAt(Micros.NEVER));
    }
  }

  private void begin() {
    batch.connecting = true;
    tx =
        mayPipeline()
            ? context.store.beginPipelined(batch.lockWait)
            : context.store.begin(batch.lockWait);
    batch.connecting = false;
  }

  /**
   * A batch behind another has no time to save, and one that has met trouble must see what it is.
   */
  private boolean mayPipeline() {
    return batch.trustsIds
        && !batch.large
        && batch.ahead == null
        && batch.locked == null
        && calls.stream()
            .allMatch(
                call ->
                    call.failures == 0 && !call.hasMissed && call.command.attachments().isEmpty());
  }

  private Plan attempt(List<Command> commands, boolean checksHolds) {
    attempt =
        new Attempt(
            requireNonNull(tx), commands, this, checksHolds, context.settings, context.hints);
    return attempt.run();
  }

  private void runWriters(List<Handover> handovers, long nanos) {
    StoreTransaction open = requireNonNull(tx);
    List<WriterRun> runs = new ArrayList<>(handovers.size());
    Map<Class<?>, WriterRun> lastOfClass = new HashMap<>();
    for (Handover handover : handovers) {
      Class<?> type = handover.writer().getClass();
      WriterRun run = new WriterRun(handover, slowWriters(), nanos, lastOfClass.get(type));
      writing = run;
      run.run(open);
      writing = null;
      runs.add(run);
      lastOfClass.put(type, run);
    }
    runs.forEach(WriterRun::judge);
  }

  private SlowWriters slowWriters() {
    return requireNonNull(batch.slowWriters);
  }

  /**
   * Returns true, once, if a writer is running past its time. {@link #giveUpWriter} must then
   * follow.
   */
  boolean takeOverIfLate(long now) {
    WriterRun run = writing;
    return run != null && run.takeOverIfLate(now);
  }

  /** Ends the batch in place of its own thread. */
  void giveUpWriter() {
    WriterRun run = requireNonNull(writing);
    Exception why = run.lateness();
    log.warn("Rolling back {} calls: {}", calls.size(), why.getMessage());
    requireNonNull(tx).stopWriter();
    closeTransaction();
    run.interrupt();
    if (writesAhead && calls.size() == 1) {
      calls.get(0).writerIsAtFault = true;
      calls.get(0).fail("The writer was given up", why);
    } else {
      stepAside(run.writer(), why);
    }
    end(false);
  }

  /** Sends the writer's later calls to the lanes where they keep to themselves. */
  private void accuse(StoreWriter<?> writer) {
    slowWriters().markLate(writer);
    Object key = slowWriters().keyOf(writer);
    calls.forEach(call -> call.writerIsAtFault = slowWriters().keysOf(call.command).contains(key));
  }

  private void stepAside(StoreWriter<?> writer, Throwable why) {
    accuse(writer);
    batch.hasCulprit = writesAhead;
    setback(RetryCause.SPLIT, why);
    for (Call call : calls) {
      if (!batch.aside && call.writerIsAtFault) {
        call.wasTooSlow = true;
        postpone(call, new Decision.SlowWriter());
      }
    }
  }

  /** Fails a call that is alone, or has the batch run again in halves. */
  private void blame(Throwable e) {
    Call first = calls.get(0);
    // A writer that ran ahead may only have met the rows of a repeat, which another instance has
    // committed since.
    if (calls.size() > 1 || (writesAhead && !first.failedAhead)) {
      first.failedAhead = calls.size() == 1;
      batch.hasCulprit = true;
      setback(RetryCause.SPLIT, null);
    } else if (writing != null) {
      first.writerIsAtFault = true;
      first.fail("The writer failed", e.getCause());
    } else {
      first.fail("The request failed", e);
    }
  }

  void commit() {
    Plan plan = requireNonNull(this.plan);
    batch.reachedCommit = true;
    if (!calls.stream().allMatch(Call::beginCommit)) {
      // One of them has been told "not applied" in the meantime.
      setback(RetryCause.SPLIT, null);
      end(false);
      return;
    }
    try {
      requireNonNull(tx).commit();
    } catch (Throwable e) {
      if (e instanceof StoreException known && known.kind() == StoreException.Kind.ROLLED_BACK) {
        setback(RetryCause.DEADLOCK, e);
      } else if (e instanceof StoreException known && known.kind() == StoreException.Kind.REFUSED) {
        batch.reachedCommit = false;
        calls.forEach(call -> call.notCommitted(null));
        recover(e.getCause() instanceof StoreException why ? why : e);
      } else {
        // Running again settles it: the ids wait for the old transaction, then show its fate.
        log.warn(
            "The commit of {} calls got no answer; finding out: {}", calls.size(), e.toString());
        for (int i = 0; i < calls.size(); i++) {
          calls.get(i).doubt(plan.decisions().get(i), plan, e);
        }
        setback(RetryCause.UNKNOWN_COMMIT, e);
      }
      end(false);
      return;
    }
    batch.foreseen = requireNonNull(attempt).committed(plan);
    batch.metRepeats = attempt.metRepeats();
    end(plan.decisions().stream().noneMatch(Decision.Postponed.class::isInstance));
    if (plan.expired() > 0) {
      context.settings.listener().onExpired(plan.expired());
    }
    for (int i = 0; i < calls.size(); i++) {
      if (plan.decisions().get(i) instanceof Decision.Postponed why) {
        postpone(calls.get(i), why);
      } else {
        calls.get(i).answer(plan.decisions().get(i));
      }
    }
  }

  /** Ends the calls that may have been committed, since another run could apply them again. */
  void failInDoubt(String what, Throwable why) {
    calls.stream().filter(Call::isCommitting).forEach(call -> call.fail(what, why));
  }

  private void end(boolean allDecided) {
    closeTransaction();
    batch.ahead = null;
    batch.ended.complete(allDecided);
  }

  private void closeTransaction() {
    StoreTransaction open = tx;
    tx = null;
    if (open != null) {
      open.close();
    }
  }

  private void postpone(Call call, Decision.Postponed why) {
    if (call.isSweep()) {
      call.answer(why);
    } else {
      call.notCommitted(null);
      batch.postponed.put(call, why);
    }
    if (why instanceof Decision.Backlog && batch.postponed.size() == 1) {
      context.settings.listener().onRetry(RetryCause.EXPIRED_HOLDS);
    }
  }

  private void recover(Throwable e) {
    closeTransaction();
    // The locks of a batch ahead would pass for someone else's, and its calls come first in any
    // case.
    if (batch.ahead != null || e instanceof Attempt.HintOutdated) {
      log.debug("Trying {} calls again at once", calls.size(), e);
      return;
    }
    if (e instanceof Attempt.HoldsChanged) {
      setback(RetryCause.EXPIRED_HOLDS, e);
      return;
    }
    switch (e instanceof StoreException known ? known.kind() : StoreException.Kind.OTHER) {
      case MISSED -> batch.missed = true;
      case ROLLED_BACK -> setback(RetryCause.DEADLOCK, e);
      case UNAVAILABLE -> {
        // The second time it is no accident: a row may be larger than the server takes.
        if (writing != null && calls.stream().anyMatch(call -> call.lostConnectionInWriter)) {
          blame(e);
        } else {
          calls.forEach(call -> call.lostConnectionInWriter = writing != null);
          setback(RetryCause.CONNECTION, e);
        }
      }
      case ENDED -> {
        accuse(requireNonNull(writing).writer());
        calls.forEach(Call::beginCommit);
        failInDoubt("The writer failed", e);
      }
      case LOCKED -> {
        WriterRun run = writing;
        if (run != null) {
          stepAside(run.writer(), e);
        } else {
          setback(RetryCause.LOCK_WAIT, e);
          findTheBlocked();
        }
      }
      case REFUSED, OTHER -> blame(e);
    }
  }

  private void setback(RetryCause cause, @Nullable Throwable why) {
    log.debug("Trying {} calls again: {}", calls.size(), cause, why);
    batch.setback = cause;
    context.settings.listener().onRetry(cause);
    calls.forEach(call -> call.notCommitted(why));
  }

  private void findTheBlocked() {
    if (attempt == null) {
      return;
    }
    Map<RowId, List<Call>> needing = new HashMap<>();
    for (Call call : calls) {
      attempt
          .locksOf(call.command)
          .forEach(row -> needing.computeIfAbsent(row, r -> new ArrayList<>()).add(call));
    }
    Set<Call> blocked = new HashSet<>();
    LockProbe probe = new LockProbe(context.store, context.settings);
    // Counters come first: they are fewer, and one that is locked spares the search for its calls'
    // ids.
    for (Class<? extends RowId> kind : List.of(CounterId.class, RequestId.class)) {
      Predicate<RowId> wanted =
          row -> kind.isInstance(row) && !blocked.containsAll(needing.getOrDefault(row, List.of()));
      Halving.search(
          needing.keySet().stream().filter(wanted).sorted().toList(),
          rows -> probe.areFree(rows.stream().filter(wanted).toList(), Duration.ZERO),
          row ->
              needing.getOrDefault(row, List.of()).stream()
                  .filter(blocked::add)
                  .forEach(call -> postpone(call, new Decision.Locked(row))));
    }
  }

  @Override
  public boolean isLocked(RowId row) {
    return batch.locked != null && batch.locked.contains(row);
  }

  @Override
  public boolean hasSlowWriter(Command command) {
    return !batch.aside && slowWriters().serve(command);
  }

  @Override
  public boolean doubtsHints() {
    return !batch.trustsHints && requireNonNull(tx).isPipelined();
  }

  @Override
  public boolean expectsLocks() {
    return batch.locked != null;
  }

  @Override
  public boolean mustStaySmall() {
    return !batch.large;
  }

  @Override
  public boolean isSized(Command command) {
    return !sized.isEmpty() && sized.contains(command);
  }

  @Override
  public Set<Command> outOfTurn() {
    return batch.outOfTurn;
  }

  /**
   * A function that answers from memory should cost its call neither a transaction nor its place.
   */
  @Override
  public boolean askBriefly(Plan guess) {
    List<CompletableFuture<?>> answers = new ArrayList<>(0);
    for (int i = 0; i < calls.size(); i++) {
      if (guess.decisions().get(i) instanceof Decision.NeedsLimits needs
          && calls.get(i).quotes().areQuick(needs.questions())) {
        Call call = calls.get(i);
        answers.add(
            call.ask(needs)
                .orTimeout(BRIEF_MILLIS, TimeUnit.MILLISECONDS)
                .exceptionally(
                    late -> {
                      call.quotes().areSlow(needs.questions());
                      return null;
                    }));
      }
    }
    answers.forEach(CompletableFuture::join);
    return !answers.isEmpty();
  }

  @Override
  public List<CounterRow> expectedRows() {
    Batch ahead = batch.ahead;
    return ahead == null ? List.of() : requireNonNull(ahead.expected);
  }

  @Override
  public void expect(Plan guess) {
    if (calls.size() >= Lanes.MIN_CALLS_TO_FOLLOW) {
      batch.expected = guess.accounts().stream().map(Account::current).toList();
      context.onGuess.run();
    }
  }

  @Override
  public void awaitTurn() {
    Batch ahead = batch.ahead;
    // The batch ahead may need this one's connection to finish, so the wait is short.
    if (ahead != null && !ahead.ended.copy().completeOnTimeout(false, 1, TimeUnit.SECONDS).join()) {
      throw new StoreException(StoreException.Kind.LOCKED, "The batch ahead did not finish", null);
    }
    batch.ahead = null;
  }
}
