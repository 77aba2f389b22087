package dev.headroom;

/** Why a request was rejected. Contention and failures are never among the reasons. */
public enum Reason {
  /** It did not fit. */
  INSUFFICIENT,
  /** The hold reached its deadline. */
  EXPIRED,
  /** The hold was released. */
  RELEASED,
  /** The request was cancelled. */
  CANCELLED,
  /** The step needs an open hold, and the request is already final. */
  ALREADY_CONFIRMED,
  /** A refund named a hold that is still open. */
  NOT_CONFIRMED,
  /** A refund or a partial confirm asked for more than stands. */
  EXCEEDS_ORIGINAL,
  /** No request has that id. This is not recorded, so the step can be tried again. */
  UNKNOWN_REQUEST,
  /** The request that the step names was itself rejected, so nothing of it stands. */
  ORIGINAL_REJECTED,
  /** Only deductions and holds can be refunded; only they and restocks can be cancelled. */
  NOT_REVERSIBLE,
  /** A restock or recount changed the stock between reading the level and this recount. */
  STALE_LEVEL
}
