package dev.headroom.internal.schedule;

import java.time.Duration;

/**
 * What recent batches have shown: how long a batch takes, and so how long one may wait for a lock;
 * and whether the cache is right.
 */
final class BatchStatistics {
  private static final long MILLI = 1_000_000;
  private static final long MIN_LOCK_WAIT = 40 * MILLI;
  private static final long NANOS_PER_COST = 25_000;

  /** A stale cache wastes a transaction, so this many batches then lock first. */
  private static final int CAUTIOUS_BATCHES = 8;

  private static final Duration ASIDE_LOCK_WAIT = Duration.ofMillis(500);

  private final long timeout;

  /** The quicker of the last two batches: one long wait for a lock is not a slow server. */
  private long typical;

  private long last;

  /** Likewise: the first large batch of a cold JVM says little of the next. */
  private long nanosPerLargeLine;

  private long lastPerLargeLine;

  /**
   * Whether the last batch found its counters as cached. If not, no batch follows another: each
   * would plan on the wrong rows of the one ahead.
   */
  boolean lastWasAsCached;

  boolean lastWasLarge;

  /** For so many batches more, a used id or a changed counter is expected. */
  private int repeatsLikely;

  private int changesLikely;

  BatchStatistics(Duration timeout) {
    this.timeout = timeout.toNanos();
  }

  boolean trustsIds() {
    return repeatsLikely == 0;
  }

  boolean trustsCache() {
    return changesLikely == 0;
  }

  void learn(Batch batch, Result result, long now) {
    if (batch.level > 0) {
      return;
    }
    long took = now - batch.startedAt;
    if (!batch.large) {
      lastWasAsCached = result.isCommitted() && result.wasAsCached();
      if (result.isCommitted()) {
        repeatsLikely = result.foundRepeats() ? CAUTIOUS_BATCHES : Math.max(0, repeatsLikely - 1);
        changesLikely = result.wasAsCached() ? Math.max(0, changesLikely - 1) : CAUTIOUS_BATCHES;

        typical = Math.min(last, took);
        last = took;
      }
    } else if (result.isCommitted() && batch.cost > 0 && !batch.tickets.get(0).call.isSweep()) {
      nanosPerLargeLine = Math.min(lastPerLargeLine, took / batch.cost);
      lastPerLargeLine = took / batch.cost;
    }
  }

  long nanosFor(int largeLines) {
    return nanosPerLargeLine * largeLines;
  }

  /** Returns the least time that a call must have left to be worth an attempt. */
  long margin() {
    return Math.max(timeout / 10, Math.min(2 * typical, timeout / 4 * 3));
  }

  long stalledAfter(Batch batch) {
    return firstLockWait(batch) / 2;
  }

  private long firstLockWait(Batch batch) {
    return Math.max(MIN_LOCK_WAIT, 4 * typical) + NANOS_PER_COST * batch.cost;
  }

  /**
   * The wait doubles each time that a call has waited in vain, so that it gets through a long queue
   * of other transactions.
   */
  Duration lockWait(Batch batch, boolean amongLongLocks) {
    int waits = batch.tickets.stream().mapToInt(ticket -> ticket.call.lockWaits).max().orElse(0);
    if (batch.level > 0) {
      return ASIDE_LOCK_WAIT;
    }
    if (waits == 0 && amongLongLocks) {
      return Duration.ZERO;
    }
    long first = firstLockWait(batch);
    return Duration.ofNanos(Math.min(first << Math.min(waits, 16), Math.max(first, timeout / 2)));
  }
}
