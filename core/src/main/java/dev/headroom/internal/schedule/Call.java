package dev.headroom.internal.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headroom.HeadroomListener;
import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Plan;
import dev.headroom.internal.plan.Sweep;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A command on its way through group commit. It ends exactly once. A failure can only say "not
 * applied" while no commit that carried the call is under way or unanswered.
 */
public final class Call {
  private enum State {
    WAITING,
    RUNNING,
    COMMITTING,
    DONE
  }

  final Command command;
  final List<Class<?>> writers;
  private final HeadroomListener listener;

  /** The calling thread, if a limit function may run there. */
  @Nullable Executor caller;

  /** Whether its caller waits for it, and so makes no later call that must stay behind it. */
  boolean blocks;

  Runnable onDone = () -> {};
  Supplier<Optional<StoreException>> outage = Optional::empty;

  // The scheduler's notes. A worker may read them while it has the call.
  @Nullable Tenant tenant;
  @Nullable String lastWaitedFor;
  long deadline;
  int overflowPlaces;
  int storedLines;
  int failures;
  int lockWaits;
  int maxBatchCalls = Integer.MAX_VALUE;
  boolean checksHolds;
  boolean lacksConnection;
  boolean missedCache;
  boolean needsLock;
  int writerLevel;
  int firstPart;
  WriterStatistics.@Nullable Streak streak;
  boolean lostConnectionInWriter;

  /** Whether its own writer is why it has no verdict yet. */
  volatile boolean writerIsAtFault;

  private volatile State state = State.WAITING;

  @GuardedBy("this")
  private @Nullable Decision decision;

  @GuardedBy("this")
  private @Nullable RuntimeException failure;

  @GuardedBy("this")
  private @Nullable Throwable lastFailure;

  /** The verdicts of commits that got no answer, by token; null while there was no such commit. */
  @GuardedBy("this")
  private @Nullable Map<Long, Decision> inDoubt;

  Call(Command command, HeadroomListener listener) {
    this.command = command;
    this.writers = command.hasWriter() ? WriterStatistics.writersOf(command) : List.of();
    this.listener = listener;
  }

  boolean isDone() {
    return state == State.DONE;
  }

  boolean isCommitting() {
    return state == State.COMMITTING;
  }

  boolean hasLeftTheQueue() {
    return state != State.WAITING || failures > 0;
  }

  boolean isSweep() {
    return command.op() instanceof Sweep;
  }

  boolean isAsynchronous() {
    return !blocks && !isSweep();
  }

  boolean isLarge() {
    return isSweep() || lines() >= Decision.TooLarge.LEAST_LINES;
  }

  /** Returns its size, as far as that is known. */
  int lines() {
    int own = command.op() instanceof Sweep sweep ? sweep.holds() : command.items().size();
    return Math.max(1, Math.max(own, storedLines));
  }

  /** Calls share a batch only if this is the same for them. */
  int batchGroup() {
    int trouble = lockWaits > 1 ? 1 : 0;
    return isSweep() ? -1 - trouble : trouble;
  }

  /** Passes on each id and counter in whose queue it belongs. */
  void forEachRow(Consumer<RowId> action) {
    if (!isSweep()) {
      command.ids().forEach(action);
      command.items().forEach(item -> action.accept(item.id()));
    }
  }

  CallLimitResolver resolver() {
    return (CallLimitResolver) command.resolver();
  }

  CompletableFuture<Void> ask(Decision.NeedsLimits needs) {
    return resolver().ask(needs.questions(), isDone() ? null : caller);
  }

  /** Returns the decision of a call that is done, or throws its failure. */
  public synchronized Decision decision() {
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(decision);
  }

  synchronized boolean hasMoreToSweep() {
    return decision instanceof Decision.Swept swept && !swept.finished();
  }

  /** Ends the call if it is still in the queue and certainly not applied. */
  @CanIgnoreReturnValue
  public boolean withdraw(RuntimeException why) {
    synchronized (this) {
      if (state != State.WAITING || inDoubt != null) {
        return false;
      }
      failure = why;
      state = State.DONE;
    }
    onDone.run();
    return true;
  }

  /** Returns false if the call has ended and must be left out. */
  boolean start() {
    return moveTo(State.RUNNING);
  }

  /** Returns false if the call has ended, and so must not be committed. */
  @CanIgnoreReturnValue
  boolean beginCommit() {
    return moveTo(State.COMMITTING);
  }

  void requeue() {
    moveTo(State.WAITING);
  }

  @CanIgnoreReturnValue
  private synchronized boolean moveTo(State next) {
    if (state == State.DONE) {
      return false;
    }
    state = next;
    return true;
  }

  /** Notes that its transaction has ended without a verdict for it. */
  synchronized void notCommitted(@Nullable Throwable why) {
    lastFailure = why != null ? why : lastFailure;
    moveTo(State.RUNNING);
  }

  /**
   * Notes that a commit with this decision got no answer. Running the call again finds out whether
   * it committed. A call without an id cannot find that out, and so fails here as unknown.
   */
  void doubt(Decision planned, Plan plan, Throwable why) {
    Verdict verdict =
        planned instanceof Decision.Decided answer && !answer.replayed() ? answer.verdict() : null;
    if (verdict != null
        && command.ids().isEmpty()
        && (verdict.isApplied() || !command.attachments().isEmpty())) {
      fail("The commit got no answer", why);
      return;
    }
    synchronized (this) {
      // An extension has no record of its own. Its retry computes the same deadline, and so changes
      // nothing if this commit succeeded.
      if (inDoubt == null && command.id() == null) {
        command.triedAt(plan.at());
      }
      inDoubt = requireNonNullElse(inDoubt, new HashMap<>());
      if (verdict != null) {
        inDoubt.put(verdict.token(), planned);
      }
    }
  }

  void answer(Decision committed) {
    synchronized (this) {
      if (state == State.DONE) {
        return;
      }
      // What looks like a repeat may be this call's own commit, whose answer was lost.
      decision =
          inDoubt != null && committed instanceof Decision.Decided answer
              ? inDoubt.getOrDefault(answer.verdict().token(), committed)
              : committed;
      state = State.DONE;
    }
    onDone.run();
  }

  /** The store's outage, if it has one, is the real cause, whatever the call was waiting for. */
  void timeOut(String waitingFor) {
    outage
        .get()
        .ifPresentOrElse(
            why -> {
              synchronized (this) {
                lastFailure = why;
              }
              fail(why.getMessage() + ". The call timed out meanwhile", null);
            },
            () -> fail("Timed out waiting " + waitingFor, null));
  }

  void fail(String what, @Nullable Throwable cause) {
    boolean exhausted;
    RuntimeException ended;
    synchronized (this) {
      if (state == State.DONE) {
        return;
      }
      exhausted = cause == null && lastFailure != null;
      Throwable why = cause != null ? cause : lastFailure;
      String detail = why == null ? "" : requireNonNullElse(why.getMessage(), why.toString());
      String message = what.startsWith(detail) ? what : what + " (" + detail + ")";
      failure =
          state == State.COMMITTING || inDoubt != null
              ? new OutcomeUnknownException(
                  message
                      + ". It may have been committed"
                      + (command.ids().isEmpty() ? "" : ": repeat it with the same id"),
                  why)
              : new NotAppliedException(message + ". Nothing was changed", why);
      ended = failure;
      state = State.DONE;
    }
    if (exhausted) {
      listener.onRetriesExhausted();
    }
    if (writerIsAtFault) {
      listener.onWriterFailure(requireNonNullElse(ended.getCause(), ended));
    }
    onDone.run();
  }
}
