package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Sandbox;
import java.util.concurrent.CompletableFuture;

/** One way to keep counters, ready for requests. */
public interface Counters {
  /**
   * Makes the request that the shelf's {@link Goods} describe. A rival knows only the goods that it
   * is entered for.
   */
  Answer deduct(String id, int[] items) throws Exception;

  default CompletableFuture<Answer> deductAsync(String id, int[] items) {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " only blocks");
  }

  Totals totals() throws Exception;

  /** Returns these counters as one more instance of the application would open them. */
  default Counters anotherInstance() {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " has no instances");
  }

  default Sandbox database() {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " has no tables");
  }

  /** Returns how many transactions have ended in a deadlock so far. */
  default long deadlocks() {
    return 0;
  }
}
