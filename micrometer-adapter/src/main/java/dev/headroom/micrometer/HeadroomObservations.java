package dev.headroom.micrometer;

import static dev.headroom.micrometer.TagValues.name;
import static java.util.Objects.requireNonNull;

import dev.headroom.CallListener;
import dev.headroom.HeadroomListener;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Makes each write a Micrometer observation named {@code headroom.call}, and so a span in the
 * caller's trace. Pass it to the builder's {@code listener}. Its tags never contain a key, an id, a
 * note or a tenant, but the exception of a failed call may.
 */
public final class HeadroomObservations implements HeadroomListener {
  private static final String NAME = "headroom.call";

  private static final int NANOS_IN_MILLIS_SCALE = 6;

  private final ObservationRegistry registry;

  /**
   * Observes writes in this registry, whenever the registry has a handler and its predicates accept
   * the observation.
   */
  public HeadroomObservations(ObservationRegistry registry) {
    this.registry = requireNonNull(registry, "registry");
  }

  @Override
  public CallListener onCall(Operation operation, CallListener.Mode mode) {
    Observation observation = Observation.createNotStarted(NAME, registry);
    if (observation.isNoop()) {
      return CallListener.NONE;
    }
    observation
        .contextualName("headroom " + name(operation))
        .lowCardinalityKeyValue("operation", name(operation))
        .lowCardinalityKeyValue("mode", name(mode))
        .start();
    // A scope belongs to one thread, and an async call ends on another.
    return new Observed(
        observation,
        mode == CallListener.Mode.ASYNC ? Observation.Scope.NOOP : observation.openScope());
  }

  private record Attempt(int number, long batch, int batchSize, long waitedNanos) {}

  private static final class Observed implements CallListener {
    private final Observation observation;
    private final Observation.Scope scope;
    private final long startedNanos = System.nanoTime();

    /** Only noted here, since the batch waits meanwhile. The tracer gets it when the call ends. */
    private volatile @Nullable Attempt latest;

    Observed(Observation observation, Observation.Scope scope) {
      this.observation = observation;
      this.scope = scope;
    }

    @Override
    public void onAttempt(long batch, int batchSize) {
      Attempt before = latest;
      latest =
          new Attempt(
              before == null ? 1 : before.number + 1,
              batch,
              batchSize,
              System.nanoTime() - startedNanos);
    }

    @Override
    public void onOutcome(Outcome outcome) {
      observation.highCardinalityKeyValue(
          "headroom.replayed", Boolean.toString(outcome.replayed()));
      if (outcome instanceof Outcome.Rejected rejected) {
        stop("rejected", name(rejected.reason()));
      } else {
        stop("applied", "none");
      }
    }

    @Override
    public void onFailure(Throwable failure) {
      try {
        observation.error(failure);
      } finally {
        stop("failed", name(TagValues.Failure.of(failure)));
      }
    }

    private void stop(String outcome, String reason) {
      scope.close();
      Attempt last = latest;
      long waited = last == null ? System.nanoTime() - startedNanos : last.waitedNanos;
      if (last != null) {
        observation
            .highCardinalityKeyValue("headroom.batch.id", Long.toString(last.batch))
            .highCardinalityKeyValue("headroom.batch.size", Integer.toString(last.batchSize));
      }
      observation
          .highCardinalityKeyValue(
              "headroom.attempts", Integer.toString(last == null ? 0 : last.number))
          .highCardinalityKeyValue(
              "headroom.wait.ms", BigDecimal.valueOf(waited, NANOS_IN_MILLIS_SCALE).toPlainString())
          .lowCardinalityKeyValue("outcome", outcome)
          .lowCardinalityKeyValue("reason", reason)
          .stop();
    }
  }
}
