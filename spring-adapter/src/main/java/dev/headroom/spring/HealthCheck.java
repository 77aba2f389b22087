package dev.headroom.spring;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says whether Headroom can serve. It writes nothing: it reads a counter on Headroom's own pool,
 * and listens for what only writes can find out, such as a server that has turned read-only.
 *
 * <p>Overload and locked counters are no reason to be down. Taking the instance out of service
 * would only move them to the next.
 */
final class HealthCheck implements HeadroomListener {
  record Result(String status, Map<String, Object> details) {}

  private static final Counter PROBE = Stock.named("headroom").counter("health");

  /** An instance that is down may get no more writes, and so could never prove itself again. */
  private static final Duration FAILURE_COUNTS_FOR = Duration.ofSeconds(30);

  private volatile @Nullable IntSupplier queueDepth;
  private volatile boolean lacksConnection;
  private volatile @Nullable Long failedAtNanos;

  Result of(Headroom headroom) {
    Map<String, Object> details = new LinkedHashMap<>();
    IntSupplier depth = queueDepth;
    if (depth != null) {
      details.put("queueDepth", depth.getAsInt());
    }
    Long failedAt = failedAtNanos;
    if (failedAt != null && System.nanoTime() - failedAt < FAILURE_COUNTS_FOR.toNanos()) {
      details.put("error", "Writes fail for want of a connection that can write");
    }
    try {
      Balance unused =
          (headroom instanceof SpringHeadroom spring ? spring.onItsOwn() : headroom).balance(PROBE);
    } catch (RuntimeException e) {
      details.put("error", e.toString());
    }
    return new Result(details.containsKey("error") ? "DOWN" : "UP", details);
  }

  @Override
  public void onStart(IntSupplier queueDepth, boolean sweeperRuns) {
    this.queueDepth = queueDepth;
  }

  @Override
  public void onRetry(RetryCause cause) {
    lacksConnection = cause == RetryCause.CONNECTION;
  }

  @Override
  public void onRetriesExhausted() {
    if (lacksConnection) {
      failedAtNanos = System.nanoTime();
    }
  }

  @Override
  public void onOutcome(Operation operation, Outcome outcome, long nanos) {
    // Read first: a write from every call would be contended.
    if (failedAtNanos != null) {
      failedAtNanos = null;
    }
  }
}
