package dev.headroom.internal;

import dev.headroom.HeadroomListener;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Tells the users' listeners, and keeps their exceptions away from every call. */
public final class GuardedListener implements HeadroomListener {
  private static final Logger log = LoggerFactory.getLogger(GuardedListener.class);

  private final List<HeadroomListener> listeners;
  private final AtomicBoolean warned = new AtomicBoolean();

  public GuardedListener(List<HeadroomListener> listeners) {
    this.listeners = List.copyOf(listeners);
  }

  private void tell(Consumer<HeadroomListener> event) {
    for (HeadroomListener listener : listeners) {
      try {
        event.accept(listener);
      } catch (Throwable e) {
        // A broken listener fails on every call; one warning is enough.
        log.atLevel(warned.getAndSet(true) ? Level.DEBUG : Level.WARN)
            .setCause(e)
            .log("Listener {} threw", listener.getClass().getName());
      }
    }
  }

  @Override
  public void onStart(IntSupplier queueDepth, boolean sweeperRuns) {
    tell(l -> l.onStart(queueDepth, sweeperRuns));
  }

  @Override
  public void onOutcome(Operation operation, Outcome outcome, long nanos) {
    tell(l -> l.onOutcome(operation, outcome, nanos));
  }

  @Override
  public void onFailure(Operation operation, Throwable failure, long nanos) {
    tell(l -> l.onFailure(operation, failure, nanos));
  }

  @Override
  public void onUncommitted(Operation operation, Outcome.Applied outcome, long nanos) {
    tell(l -> l.onUncommitted(operation, outcome, nanos));
  }

  @Override
  public void onLimitFailure(Throwable failure) {
    tell(l -> l.onLimitFailure(failure));
  }

  @Override
  public void onAttempt(int batchSize) {
    tell(l -> l.onAttempt(batchSize));
  }

  @Override
  public void onRetry(RetryCause cause) {
    tell(l -> l.onRetry(cause));
  }

  @Override
  public void onRetriesExhausted() {
    tell(HeadroomListener::onRetriesExhausted);
  }

  @Override
  public void onExpired(int holds) {
    tell(l -> l.onExpired(holds));
  }

  @Override
  public void onSweep(Duration lag) {
    tell(l -> l.onSweep(lag));
  }
}
