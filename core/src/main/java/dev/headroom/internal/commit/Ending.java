package dev.headroom.internal.commit;

import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.spi.StoreException;
import org.jspecify.annotations.Nullable;

/** How an attempt's transaction ended, and what listeners are told of the next try. */
public enum Ending {
  COMMITTED(null),
  /** Nothing is wrong with the calls: the batch ahead failed, or the cache has been corrected. */
  OVERTAKEN(null),
  /** A counter was not as cached, or an id was in use. */
  CACHE_MISS(null),
  /** A hold was confirmed or expired meanwhile, so the next attempt must check the holds. */
  HOLDS_CHANGED(RetryCause.EXPIRED_HOLDS),
  /** An outcome changed after its writer had run. */
  VERDICTS_CHANGED(null),
  /**
   * A writer failed or was too slow, so the next attempt must be able to undo a part of the rows.
   */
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

  public final @Nullable RetryCause cause;

  Ending(@Nullable RetryCause cause) {
    this.cause = cause;
  }

  /** Returns what a failure before the commit means. */
  public static Ending of(Throwable failure) {
    if (failure instanceof Redo redo) {
      return redo.ending;
    }
    return switch (failure instanceof StoreException e ? e.kind() : StoreException.Kind.OTHER) {
      case ROLLED_BACK -> DEADLOCK;
      case LOCKED -> LOCKED;
      case UNAVAILABLE -> NO_CONNECTION;
      case ENDED -> ENDED_BY_WRITER;
      case MISSED, REFUSED, OTHER -> FAILED;
    };
  }
}
