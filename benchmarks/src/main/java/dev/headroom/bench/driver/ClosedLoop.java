package dev.headroom.bench.driver;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Load that sends the next request as soon as one is answered. */
public final class ClosedLoop {
  private static final Duration RAMP = Duration.ofMillis(60);

  private ClosedLoop() {}

  /** Returns a turn of blocking callers. */
  public static Turn blocking(Audited target, int callers) {
    Load load =
        more -> {
          while (more.getAsBoolean()) {
            target.deduct();
          }
        };
    return verified(
        target, length -> observe(load, callers, target::applied, target::answered, length));
  }

  /** Returns a turn in which one thread keeps this many futures open. */
  public static Turn inFlight(Audited target, int requests) {
    Load load = more -> keepInFlight(target, requests, more);
    return verified(target, length -> observe(load, 1, target::applied, target::answered, length));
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
      Load load, int threads, LongSupplier applied, LongSupplier answered, Duration length)
      throws Exception {
    Sample sample = new Sample();
    AtomicBoolean more = new AtomicBoolean(true);
    Callers.Task watch =
        () -> {
          try {
            Thread.sleep(RAMP.toMillis() + threads / 8);
            long start = System.nanoTime();
            long appliedBefore = applied.getAsLong();
            long answeredBefore = answered.getAsLong();
            Thread.sleep(length.toMillis());
            long done = applied.getAsLong() - appliedBefore;
            sample.put(Metric.RATE, done * 1e9 / (System.nanoTime() - start));
            sample.calls(answered.getAsLong() - answeredBefore);
          } finally {
            more.set(false);
          }
        };
    // Refusals are counted between two moments of rest, when the two totals agree exactly.
    long answeredBefore = answered.getAsLong();
    long refusedBefore = answeredBefore - applied.getAsLong();
    Callers.run(threads, () -> {}, () -> load.make(more::get), watch);
    long refused = answered.getAsLong() - applied.getAsLong() - refusedBefore;
    return sample.put(
        Metric.REFUSED, 100.0 * refused / Math.max(1, answered.getAsLong() - answeredBefore));
  }

  private interface Load {
    void make(BooleanSupplier more) throws Exception;
  }
}
