package dev.headroom;

/** Why a request was rejected. Contention and failures are never among the reasons. */
public enum Reason {
  /** It did not fit. */
  INSUFFICIENT,
  /** The hold reached its deadline, or the deadline of the lot has passed. */
  EXPIRED,
  /** The hold was released. */
  RELEASED,
  /** The request was cancelled. */
  CANCELLED,
  /**
   * The step needs an open hold, but the request is already final, as a deduction or a confirmed
   * hold is.
   */
  ALREADY_CONFIRMED,
  /** A refund named a hold that is still open. */
  NOT_CONFIRMED,
  /**
   * A refund asked for more than the request still has, or a capture or a partial confirm for more
   * than is held.
   */
  EXCEEDS_ORIGINAL,
  /**
   * No request has that id. The step can be tried again later, unless it had a writer or work: such
   * a step keeps its first verdict.
   */
  UNKNOWN_REQUEST,
  /** The request that the step names was itself rejected, so there is nothing to act on. */
  ORIGINAL_REJECTED,
  /**
   * This kind of request cannot be undone. Deductions, charges and holds can be refunded or
   * cancelled. Restocks and transfers can only be cancelled.
   */
  NOT_REVERSIBLE,
  /**
   * The count is outdated. Usually a count of a later moment has been applied, or some of the item
   * has expired since the level was read. A level can also be too old, or of another tenant. Read
   * the level and count again. A {@link Repair} whose plan is outdated gets this reason too.
   */
  STALE_LEVEL,
  /**
   * A bound was reached. An item would have more than 1,000 lots with free units. Or a {@code
   * reset} found more than 20,000 open holds on its counter, or more than 1 MB of their ids.
   */
  TOO_MANY,
  /** The counter or the lot is paused. */
  PAUSED,
  /** The item has never had a lot of that name. */
  UNKNOWN_LOT,
  /** The item already has a lot of that name, with another deadline. */
  OTHER_DEADLINE
}
