package dev.headroom.internal.schedule;

import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.plan.Decision;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch's transaction. Calls that got a verdict have been answered.
 *
 * @param ending how the transaction ended
 * @param why the error that ended it, if any
 * @param postponed the calls that were left out, or were found to need a locked row
 * @param writers what became of the callers' writers
 * @param wasAsCached whether the counters stood as cached
 * @param metRepeats whether an id was in use
 */
record Result(
    Ending ending,
    @Nullable Throwable why,
    Map<Call, Decision.Postponed> postponed,
    Writers.Report writers,
    boolean wasAsCached,
    boolean metRepeats) {

  /** How a transaction ended, and what listeners are told of the next try. */
  enum Ending {
    COMMITTED(null),
    /** Nothing is wrong with the calls: the batch ahead failed, or the cache has been corrected. */
    OVERTAKEN(null),
    CACHE_MISS(null),
    HOLDS_CHANGED(RetryCause.EXPIRED_HOLDS),
    VERDICTS_CHANGED(RetryCause.SPLIT),
    WRITER_TROUBLE(RetryCause.SPLIT),
    /** A call timed out before the commit, and so must not be part of it. */
    CALL_ENDED(RetryCause.SPLIT),
    LOCKED(RetryCause.LOCK_WAIT),
    DEADLOCK(RetryCause.DEADLOCK),
    NO_CONNECTION(RetryCause.CONNECTION),
    UNKNOWN_COMMIT(RetryCause.UNKNOWN_COMMIT),
    /** One of the calls would make it fail again. */
    FAILED(RetryCause.SPLIT),
    /** A writer has ended the transaction, and may have committed it. */
    ENDED_BY_WRITER(null);

    final @Nullable RetryCause cause;

    Ending(@Nullable RetryCause cause) {
      this.cause = cause;
    }
  }

  static Result of(Ending ending, @Nullable Throwable why) {
    return new Result(ending, why, Map.of(), Writers.Report.NONE, false, false);
  }

  boolean isCommitted() {
    return ending == Ending.COMMITTED;
  }
}
