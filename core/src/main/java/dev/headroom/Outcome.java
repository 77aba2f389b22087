package dev.headroom;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The verdict on a write: {@link Applied} or {@link Rejected}. A rejection is a value; only
 * failures are exceptions.
 */
public sealed interface Outcome {

  /** Returns whether this is an {@link Applied}, new or replayed. */
  default boolean isApplied() {
    return this instanceof Applied;
  }

  /**
   * Returns whether the call was a repeat. It then changed nothing, and this is the earlier
   * verdict.
   */
  boolean replayed();

  /**
   * Returns this outcome if it was applied.
   *
   * @throws RejectedException if it was rejected
   */
  @CanIgnoreReturnValue
  Applied orThrow();

  /**
   * The request took effect.
   *
   * @param movements one for each counter that changed; a full confirm changes none
   * @param expiresAt the hold's deadline, after {@code reserve} and after a step that leaves the
   *     hold open; empty for an allocation
   * @param replayed whether the call was a repeat, and this is the earlier verdict
   * @param early whether this is a release or a cancel of an unknown id, which gave nothing back.
   *     Either the request has not arrived yet, or retention has removed it
   */
  record Applied(
      List<Movement> movements, Optional<Instant> expiresAt, boolean replayed, boolean early)
      implements Outcome {

    /** Copies the movements. */
    public Applied {
      movements = List.copyOf(movements);
    }

    /** An outcome that is not {@code early}. */
    public Applied(List<Movement> movements, Optional<Instant> expiresAt, boolean replayed) {
      this(movements, expiresAt, replayed, false);
    }

    @CanIgnoreReturnValue
    @Override
    public Applied orThrow() {
      return this;
    }
  }

  /**
   * The request was rejected, and took nothing.
   *
   * @param reason why
   * @param shortfalls the counters that the reason is about. For {@link Reason#INSUFFICIENT}, every
   *     counter that had too little. For {@link Reason#PAUSED}, {@link Reason#STALE_LEVEL}, {@link
   *     Reason#UNKNOWN_LOT} and {@link Reason#OTHER_DEADLINE}, the counters or lots concerned
   * @param replayed whether the call was a repeat, and this is the earlier verdict
   */
  record Rejected(Reason reason, List<Shortfall> shortfalls, boolean replayed) implements Outcome {

    /** Copies the shortfalls. */
    public Rejected {
      shortfalls = List.copyOf(shortfalls);
    }

    @Override
    public Applied orThrow() {
      throw new RejectedException(this);
    }
  }
}
