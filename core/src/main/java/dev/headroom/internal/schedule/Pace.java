package dev.headroom.internal.schedule;

import dev.headroom.HeadroomListener;
import dev.headroom.internal.Backoff;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** How long things take here, and so how long a batch may wait and when a failed one runs again. */
final class Pace {
  private static final long MILLI = 1_000_000;
  private static final long MIN_LOCK_WAIT = 40 * MILLI;
  private static final long NANOS_PER_COST = 25_000;

  /**
   * A pipelined transaction that misses is wasted, so after a surprise this many take no such
   * chance.
   */
  private static final int WARY_BATCHES = 8;

  private static final Duration ASIDE_LOCK_WAIT = Duration.ofMillis(500);
  private static final Duration DEADLOCK_PAUSE = Duration.ofMillis(32);
  private static final Duration CONNECTION_PAUSE = Duration.ofMillis(250);

  private final long timeout;
  private final RandomGenerator dice;

  /** The quicker of the last two batches: one long wait for a lock is not a slow server. */
  private long typical;

  private long last;

  /** Likewise: the first large batch of a cold JVM says little of the next. */
  private long nanosPerLargeLine;

  private long lastPerLargeLine;

  /** Whether the last batch committed what it had guessed. A chain of wrong guesses never mends. */
  boolean guessesHold;

  boolean lastWasLarge;

  /** For so many batches more, a used id or a changed counter is expected. */
  private int repeatsLikely;

  private int changesLikely;

  Pace(Duration timeout, RandomGenerator dice) {
    this.timeout = timeout.toNanos();
    this.dice = dice;
  }

  void learn(Batch batch, long now) {
    if (batch.aside) {
      return;
    }
    long took = now - batch.startedAt;
    if (!batch.large) {
      guessesHold = batch.foreseen;
      if (batch.reachedCommit) {
        repeatsLikely = batch.metRepeats ? WARY_BATCHES : Math.max(0, repeatsLikely - 1);
        changesLikely = batch.foreseen ? Math.max(0, changesLikely - 1) : WARY_BATCHES;
        typical = Math.min(last, took);
        last = took;
      }
    } else if (batch.reachedCommit && batch.cost > 0 && !batch.tickets.get(0).call.isSweep()) {
      nanosPerLargeLine = Math.min(lastPerLargeLine, took / batch.cost);
      lastPerLargeLine = took / batch.cost;
    }
  }

  void advise(Batch batch) {
    batch.trustsIds = repeatsLikely == 0;
    batch.trustsHints = changesLikely == 0;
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
   * It doubles for calls that have waited in vain, so that they get through a long line of rivals.
   */
  Duration lockWait(Batch batch, boolean amongLongLocks) {
    int waits = batch.tickets.stream().mapToInt(ticket -> ticket.call.lockWaits).max().orElse(0);
    if (batch.aside) {
      return ASIDE_LOCK_WAIT;
    }
    if (waits == 0 && amongLongLocks) {
      return Duration.ZERO;
    }
    long first = firstLockWait(batch);
    return Duration.ofNanos(Math.min(first << Math.min(waits, 16), Math.max(first, timeout / 2)));
  }

  /** Prepares a call of a failed batch for its next try. */
  void retry(Ticket ticket, Batch failed, long now) {
    Call call = ticket.call;
    HeadroomListener.RetryCause cause = failed.setback;
    call.lacksConnection = cause == HeadroomListener.RetryCause.CONNECTION;
    call.hasMissed |= failed.missed;
    if (cause == null) {
      return;
    }
    call.failures++;
    switch (cause) {
      case LOCK_WAIT -> call.lockWaits += failed.postponed.isEmpty() ? 1 : 0;
      case EXPIRED_HOLDS -> call.checksHolds = true;
      case SPLIT ->
          call.maxCompany = failed.hasCulprit ? (failed.calls.size() + 1) / 2 : call.maxCompany;
      case DEADLOCK, CONNECTION, UNKNOWN_COMMIT -> {
        ticket.tenant.backsOff = true;
        ticket.tenant.notBefore =
            now
                + Backoff.nanos(
                    call.failures - 1,
                    cause == HeadroomListener.RetryCause.DEADLOCK
                        ? DEADLOCK_PAUSE
                        : CONNECTION_PAUSE,
                    dice);
      }
    }
  }
}
