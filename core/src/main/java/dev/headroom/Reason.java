package dev.headroom;

/** Why a request was rejected. Contention and failures are never among the reasons. */
public enum Reason {
  /** It did not fit. */
  INSUFFICIENT,
  /** The hold reached its deadline, or the deadline of a new lot has passed. */
  EXPIRED,
  /** The hold was released. */
  RELEASED,
  /** The request was cancelled. */
  CANCELLED,
  /** The step needs an open hold, and the request is already final. */
  ALREADY_CONFIRMED,
  /** A refund named a hold that is still open. */
  NOT_CONFIRMED,
  /** A refund, a capture or a partial confirm asked for more than stands. */
  EXCEEDS_ORIGINAL,
  /** No request has that id. This is not recorded, so the step can be tried again. */
  UNKNOWN_REQUEST,
  /** The request that the step names was itself rejected, so nothing of it stands. */
  ORIGINAL_REJECTED,
  /**
   * Only deductions, charges and holds can be refunded; only they, restocks and transfers can be
   * cancelled.
   */
  NOT_REVERSIBLE,
  /**
   * Since the level, a recount has changed the stock or, unless it was read with {@code asOf}, a
   * restock or a transfer has.
   */
  STALE_LEVEL,
  /**
   * The counter would have more than 1,000 lots, or a reset met more than 20,000 open holds, or 1
   * MB of their ids.
   */
  TOO_MANY
}
