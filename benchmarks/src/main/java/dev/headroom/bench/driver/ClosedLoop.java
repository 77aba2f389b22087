package dev.headroom.bench.driver;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Load that sends the next request as soon as one is answered. */
public final class ClosedLoop {
  private static final Duration RAMP = Duration.ofMillis(100);

  private ClosedLoop() {}

  /** Returns a turn of blocking callers. */
  public static Turn blocking(Audited target, int callers) {
    return verified(target, length -> run(target, callers, length));
  }

  /** Runs blocking callers once, and leaves it to the caller to verify. */
  public static Sample run(Audited target, int callers, Duration length) throws Exception {
    AtomicBoolean stop = new AtomicBoolean();
    Callers.Task caller =
        () -> {
          while (!stop.get()) {
            target.deduct();
          }
        };
    return observe(target, callers, caller, stop, length);
  }

  /** Returns a turn in which one thread keeps this many futures open. */
  public static Turn inFlight(Audited target, int requests) {
    return verified(
        target,
        length -> {
          AtomicBoolean stop = new AtomicBoolean();
          return observe(
              target, 1, () -> keepInFlight(target, requests, () -> !stop.get()), stop, length);
        });
  }

  /** Keeps futures open for as long as {@code more} says, then waits for the last of them. */
  public static void keepInFlight(Audited target, int requests, BooleanSupplier more)
      throws Exception {
    Semaphore room = new Semaphore(requests);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    while (failure.get() == null && more.getAsBoolean()) {
      room.acquire();
      var unused =
          target
              .deductAsync()
              .whenComplete(
                  (answer, thrown) -> {
                    if (thrown != null) {
                      failure.set(thrown);
                    }
                    room.release();
                  });
    }
    room.acquire(requests);
    if (failure.get() != null) {
      throw new IllegalStateException("A request failed", failure.get());
    }
  }

  private static Turn verified(Audited target, Turn turn) {
    return length -> {
      Sample sample = turn.take(length);
      target.verify();
      return sample;
    };
  }

  /** Counts only while every caller is at work, so that starting and draining cost nobody. */
  private static Sample observe(
      Audited target, int threads, Callers.Task caller, AtomicBoolean stop, Duration length)
      throws Exception {
    Sample sample = new Sample();
    Callers.Task watch =
        () -> {
          try {
            Thread.sleep(RAMP.toMillis() + threads / 8);
            long start = System.nanoTime();
            long appliedBefore = target.applied();
            long answeredBefore = target.answered();
            Thread.sleep(length.toMillis());
            long applied = target.applied() - appliedBefore;
            long answered = target.answered() - answeredBefore;
            sample.put(Metric.RATE, applied * 1e9 / (System.nanoTime() - start));
            sample.put(
                Metric.REFUSED, Math.max(0, 100.0 * (answered - applied) / Math.max(1, answered)));
            sample.calls(answered);
          } finally {
            stop.set(true);
          }
        };
    Callers.run(threads, () -> {}, caller, watch);
    return sample;
  }
}
