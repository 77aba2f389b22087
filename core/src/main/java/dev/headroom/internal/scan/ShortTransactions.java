package dev.headroom.internal.scan;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.NotAppliedException;
import dev.headroom.internal.Backoff;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.function.Function;

/** Runs short transactions that do no harm if they run twice. */
public record ShortTransactions(CounterStore store, Duration timeout) {
  private static final Duration LOCK_WAIT = Duration.ofSeconds(1);
  private static final Duration MAX_PAUSE = Duration.ofMillis(200);

  /** Commits the work. Until the timeout, it tries again after contention or a lost connection. */
  @CanIgnoreReturnValue
  public <T> T run(Function<StoreTransaction, T> work) {
    long deadline = System.nanoTime() + timeout.toNanos();
    for (int failures = 1; ; failures++) {
      Scans.stopIfInterrupted();
      try (StoreTransaction tx = store.begin(LOCK_WAIT)) {
        T result = work.apply(tx);
        tx.commit();
        return result;
      } catch (StoreException e) {
        if (e.kind() == StoreException.Kind.OTHER || System.nanoTime() - deadline > 0) {
          throw new NotAppliedException(
              "Stopped part of the way, and safe to run again: " + e.getMessage(), e);
        }
        Backoff.pause(failures, MAX_PAUSE);
      }
    }
  }

  public Scans scans() {
    return new Scans(store);
  }
}
