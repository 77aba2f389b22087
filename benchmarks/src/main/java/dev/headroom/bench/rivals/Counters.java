package dev.headroom.bench.rivals;

import java.util.concurrent.CompletableFuture;

/** One way to keep counters, ready for requests. */
public interface Counters {
  /**
   * Takes one unit of each item. Only rivals that are entered for carts take more than one item.
   */
  Answer deduct(String id, int[] items) throws Exception;

  default CompletableFuture<Answer> deductAsync(String id, int[] items) {
    throw new UnsupportedOperationException(getClass().getSimpleName() + " only blocks");
  }

  Totals totals() throws Exception;

  /** Returns how many transactions have ended in a deadlock so far. */
  default long deadlocks() {
    return 0;
  }
}
