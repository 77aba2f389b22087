package dev.headroom.internal.queue;

import dev.headroom.internal.rules.Plan;
import dev.headroom.internal.transaction.Turn;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Key;
import dev.headroom.spi.StoreException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets a large batch insert its ledger rows, which is most of its work, while the batch ahead of it
 * on the same counters is still committing. It touches no counter until that one has finished.
 */
final class Relay implements Turn {
  private final CountDownLatch guessed = new CountDownLatch(1);
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile @Nullable Plan guess;
  private volatile @Nullable Relay ahead;

  /** Whether the batch committed what it had guessed. A chain of wrong guesses never mends. */
  volatile boolean foreseen;

  /** How long its last attempt took to reach the commit; zero if none did. */
  volatile long attemptNanos;

  Relay(@Nullable Relay ahead) {
    this.ahead = ahead;
  }

  @Override
  public Map<Key, CounterRow> expectedRows() {
    Relay leader = ahead;
    Plan plan = leader == null ? null : leader.guess;
    Map<Key, CounterRow> rows = new HashMap<>();
    if (plan != null) {
      plan.accounts().forEach(account -> rows.put(account.before().key(), account.after()));
    }
    return rows;
  }

  @Override
  public void expect(Plan guess) {
    this.guess = guess;
    guessed.countDown();
  }

  @Override
  public void await() {
    // The batch ahead may need this one's connection or ids to finish, so the wait is short.
    if (!awaitEnd(System.nanoTime() + Batch.PATIENT.toNanos())) {
      throw new StoreException(StoreException.Kind.LOCKED, "The batch ahead is blocked", null);
    }
  }

  /** Waits, without a connection, for the guess of the batch ahead. False at the deadline. */
  boolean awaitGuess(long deadlineNanos) {
    Relay leader = ahead;
    return leader == null || reached(leader.guessed, deadlineNanos);
  }

  /** Waits for the batch ahead to finish. False at the deadline. */
  boolean awaitEnd(long deadlineNanos) {
    Relay leader = ahead;
    if (leader != null && reached(leader.finished, deadlineNanos)) {
      ahead = null;
    }
    return ahead == null;
  }

  void finish() {
    ahead = null;
    guessed.countDown();
    finished.countDown();
  }

  private static boolean reached(CountDownLatch point, long deadlineNanos) {
    try {
      return point.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
