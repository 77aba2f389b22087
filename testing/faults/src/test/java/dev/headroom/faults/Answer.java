package dev.headroom.faults;

import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * How a call ended, and how long after it was due to be made.
 *
 * @param succeeded whether a write was applied, or a read returned
 * @param failure null if the call returned
 */
public record Answer(boolean succeeded, Throwable failure, Duration latency) {
  /** Makes the call. It keeps no outcome, since thousands of them would fill a small heap. */
  public static CompletableFuture<Answer> of(long due, Supplier<CompletableFuture<?>> call) {
    try {
      return call.get().handle((result, failure) -> ended(due, result, failure));
    } catch (RuntimeException e) {
      return CompletableFuture.completedFuture(ended(due, null, e));
    }
  }

  private static Answer ended(long due, Object result, Throwable failure) {
    boolean succeeded = failure == null && !(result instanceof Outcome.Rejected);
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return new Answer(succeeded, cause, Waits.since(due));
  }

  boolean timedOutClearly() {
    return failure instanceof NotAppliedException && failure.getMessage().startsWith("Timed out");
  }

  /** Returns whether it came within the default timeout, and a second for its delivery. */
  public boolean isInTime() {
    return latency.compareTo(Waits.DEFAULT_TIMEOUT.plusSeconds(1)) < 0;
  }
}
