package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import dev.headroom.CallListener;
import dev.headroom.HeadroomListener;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Passes each event to the users' listeners. A listener that throws affects no call. */
public final class GuardedListener implements HeadroomListener {
  private static final Logger log = LoggerFactory.getLogger(GuardedListener.class);

  private final List<HeadroomListener> listeners;
  private final AtomicBoolean warned = new AtomicBoolean();

  public GuardedListener(List<HeadroomListener> listeners) {
    this.listeners = List.copyOf(listeners);
  }

  private void notifyEach(Consumer<HeadroomListener> event) {
    notifyEach(listeners, event);
  }

  private <L> void notifyEach(List<L> all, Consumer<L> event) {
    for (L listener : all) {
      try {
        event.accept(listener);
      } catch (Throwable e) {
        logFailure(listener, e);
      }
    }
  }

  private void logFailure(Object listener, Throwable e) {
    // A broken listener fails on every call; one warning is enough.
    log.atLevel(warned.getAndSet(true) ? Level.DEBUG : Level.WARN)
        .setCause(e)
        .log("Listener {} threw", listener.getClass().getName());
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public CallListener onCall(Operation operation, CallListener.Mode mode) {
    List<CallListener> ofCall = null;
    for (HeadroomListener listener : listeners) {
      try {
        CallListener callListener = listener.onCall(operation, mode);
        if (callListener != CallListener.NONE) {
          requireNonNull(callListener, "onCall must not return null");
          ofCall = ofCall == null ? new ArrayList<>(1) : ofCall;
          // The last to begin is the first to end, so that their scopes nest.
          ofCall.add(0, callListener);
        }
      } catch (Throwable e) {
        logFailure(listener, e);
      }
    }
    return ofCall == null ? CallListener.NONE : new CallListeners(ofCall);
  }

  @Override
  public void onStart(IntSupplier queueDepth, boolean sweeperRuns) {
    notifyEach(l -> l.onStart(queueDepth, sweeperRuns));
  }

  @Override
  public void onOutcome(Operation operation, Outcome outcome, long nanos) {
    notifyEach(l -> l.onOutcome(operation, outcome, nanos));
  }

  @Override
  public void onFailure(Operation operation, Throwable failure, long nanos) {
    notifyEach(l -> l.onFailure(operation, failure, nanos));
  }

  @Override
  public void onUncommitted(Operation operation, Outcome.Applied outcome, long nanos) {
    notifyEach(l -> l.onUncommitted(operation, outcome, nanos));
  }

  @Override
  public void onLimitFailure(Throwable failure) {
    notifyEach(l -> l.onLimitFailure(failure));
  }

  @Override
  public void onWriterFailure(Throwable failure) {
    notifyEach(l -> l.onWriterFailure(failure));
  }

  @Override
  public void onJoinedQueue() {
    notifyEach(HeadroomListener::onJoinedQueue);
  }

  @Override
  public void onAttempt(int batchSize) {
    notifyEach(l -> l.onAttempt(batchSize));
  }

  @Override
  public void onRetry(RetryCause cause) {
    notifyEach(l -> l.onRetry(cause));
  }

  @Override
  public void onRetriesExhausted() {
    notifyEach(HeadroomListener::onRetriesExhausted);
  }

  @Override
  public void onExpired(int holds) {
    notifyEach(l -> l.onExpired(holds));
  }

  @Override
  public void onSweep(Duration lag) {
    notifyEach(l -> l.onSweep(lag));
  }

  @Override
  public void onFollower(String name, Supplier<Duration> lag) {
    notifyEach(l -> l.onFollower(name, lag));
  }

  private final class CallListeners implements CallListener {
    private final List<CallListener> all;

    CallListeners(List<CallListener> all) {
      this.all = all;
    }

    @Override
    public void onAttempt(long batch, int batchSize) {
      notifyEach(all, l -> l.onAttempt(batch, batchSize));
    }

    @Override
    public void onOutcome(Outcome outcome) {
      notifyEach(all, l -> l.onOutcome(outcome));
    }

    @Override
    public void onFailure(Throwable failure) {
      notifyEach(all, l -> l.onFailure(failure));
    }
  }
}
