package dev.headroom;

import java.time.Duration;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Receives Headroom's events, for metrics and traces. The methods run on callers' threads and on
 * Headroom's, so keep them quick. If one throws, that is logged and changes no outcome.
 *
 * <p>A {@code nanos} argument is the time from the start of the call to its end.
 */
public interface HeadroomListener {
  /** Why a transaction ran again. */
  enum RetryCause {
    /** A deadlock, a serialization failure, or a cluster's conflict at commit. */
    DEADLOCK,
    /** Another transaction kept a counter or a request id locked for too long. */
    LOCK_WAIT,
    /** There was no connection, or it broke before the commit. */
    CONNECTION,
    /** The database did not answer the commit, so it may or may not have happened. */
    UNKNOWN_COMMIT,
    /**
     * Many expired holds had to be given back first, or another transaction confirmed or expired
     * one of those holds during the attempt.
     */
    EXPIRED_HOLDS,
    /** One request failed or ran out of time, so the rest of its batch ran without it. */
    SPLIT
  }

  /**
   * Called once, at start-up.
   *
   * @param queueDepth gives the number of calls that are waiting for their outcome
   * @param sweeperRuns whether this instance sweeps in the background
   */
  default void onStart(IntSupplier queueDepth, boolean sweeperRuns) {}

  /**
   * A write with valid input begins. Called on the calling thread. Returns the listener for the
   * rest of that one call.
   */
  default CallListener onCall(Operation operation, CallListener.Mode mode) {
    return CallListener.NONE;
  }

  /** A call got its verdict. */
  default void onOutcome(Operation operation, Outcome outcome, long nanos) {}

  /** A call with valid input ended in an exception. */
  default void onFailure(Operation operation, Throwable failure, long nanos) {}

  /**
   * Called in place of {@link #onOutcome} for a joined call that was applied, if its transaction
   * rolled back or if Headroom cannot see how that transaction ends.
   */
  default void onUncommitted(Operation operation, Outcome.Applied outcome, long nanos) {}

  /**
   * A limit function threw or hung when it was called for a refresh. The last known amount stays in
   * force.
   */
  default void onLimitFailure(Throwable failure) {}

  /**
   * A call failed because its writer or work threw or ran out of time. {@link #onFailure} follows.
   */
  default void onWriterFailure(Throwable failure) {}

  /**
   * A joined call has to wait for a counter, because another open transaction on this instance has
   * written it.
   */
  default void onJoinedQueue() {}

  /** An attempt begins: Headroom has begun or joined a transaction for this many requests. */
  default void onAttempt(int batchSize) {}

  /** An attempt ended without verdicts, and its requests are retried. */
  default void onRetry(RetryCause cause) {}

  /** A call that had been retried ran out of time or of attempts. */
  default void onRetriesExhausted() {}

  /** This many expired holds were given back, by the sweeper or by a write. */
  default void onExpired(int holds) {}

  /** A sweep finished. The lag is how long its oldest hold had been due; zero if none was. */
  default void onSweep(Duration lag) {}

  /**
   * Called once for each name under which this instance {@linkplain Headroom#follow follows} the
   * feed.
   *
   * @param lag gives the age of the oldest change that is waiting for the handler, or zero if none
   *     is. While the feed cannot be read, it keeps growing
   */
  default void onFollower(String name, Supplier<Duration> lag) {}
}
