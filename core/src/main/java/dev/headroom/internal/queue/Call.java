package dev.headroom.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.HeadroomListener;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.internal.rules.Command;
import dev.headroom.internal.rules.Decision;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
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

  final String tenant;
  final long deadlineNanos;
  private final Command command;
  private final HeadroomListener listener;

  /** How long its transaction may wait for a lock; zero until it has had to wait for one. */
  volatile Duration patience = Duration.ZERO;

  volatile boolean parked;

  private volatile State state = State.WAITING;
  private Runnable onDone = () -> {};
  private @Nullable Decision decision;
  private @Nullable RuntimeException failure;
  private @Nullable Throwable lastSetback;

  /** The verdicts of commits that got no answer, by token; null while there was no such commit. */
  private @Nullable Map<Long, Decision> inDoubt;

  Call(String tenant, Command command, long deadlineNanos, HeadroomListener listener) {
    this.tenant = tenant;
    this.command = command;
    this.deadlineNanos = deadlineNanos;
    this.listener = listener;
  }

  public Command command() {
    return command;
  }

  public boolean isDone() {
    return state == State.DONE;
  }

  /** Returns whether it waits for a lock that someone else holds. */
  public boolean isParked() {
    return parked;
  }

  /** Returns the decision of a call that is done, or throws its failure. */
  public synchronized Decision decision() {
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(decision);
  }

  boolean isExpiry() {
    return command.operation() == Operation.EXPIRE;
  }

  synchronized void whenDone(Runnable onDone) {
    this.onDone = onDone;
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
  boolean beginCommit() {
    return moveTo(State.COMMITTING);
  }

  void backToQueue() {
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

  /** Notes that its transaction certainly did not commit. */
  synchronized void rolledBack(@Nullable Throwable why) {
    if (why != null) {
      lastSetback = why;
    }
    moveTo(State.RUNNING);
  }

  /** Notes that a commit with this decision got no answer. */
  synchronized void doubt(Decision planned, Throwable why) {
    if (inDoubt == null) {
      inDoubt = new HashMap<>();
    }
    if (planned instanceof Decision.Answer answer && !answer.replayed()) {
      inDoubt.put(answer.verdict().token(), planned);
    }
    lastSetback = why;
    moveTo(State.RUNNING);
  }

  void answer(Decision committed) {
    synchronized (this) {
      if (state == State.DONE) {
        return;
      }
      // What looks like a repeat may be this call's own commit, whose answer was lost.
      decision =
          inDoubt != null && committed instanceof Decision.Answer answer
              ? inDoubt.getOrDefault(answer.verdict().token(), committed)
              : committed;
      state = State.DONE;
    }
    onDone.run();
  }

  void fail(String what, @Nullable Throwable cause) {
    boolean exhausted;
    synchronized (this) {
      if (state == State.DONE) {
        return;
      }
      exhausted = cause == null && lastSetback != null;
      Throwable why = cause != null ? cause : lastSetback;
      String message = why == null ? what : what + " (" + why.getMessage() + ")";
      failure =
          state == State.COMMITTING || inDoubt != null
              ? new OutcomeUnknownException(
                  message + ". It may have been committed: repeat it with the same id", why)
              : new NotAppliedException(message + ". Nothing was changed", why);
      state = State.DONE;
    }
    if (exhausted) {
      listener.onRetriesExhausted();
    }
    onDone.run();
  }

  void timeOut() {
    fail(
        parked
            ? "Timed out while another transaction held the counter or the id"
            : "Timed out waiting for a connection or for the database",
        null);
  }
}
