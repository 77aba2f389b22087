package dev.headroom;

/** The kinds of write, as they appear in look-ups, history and metrics. */
public enum Operation {
  /** {@link Writes#deduct}. */
  DEDUCT,
  /** {@link Writes#restock}. */
  RESTOCK,
  /**
   * {@link Writes#setLimit}. In a history it also records a new amount from a constant, a limit
   * function or {@link Counter#withLimit}.
   */
  SET_LIMIT,
  /** {@link Writes#recount}, {@link Headroom#recountAll} and {@link Headroom#importStock}. */
  RECOUNT,
  /** {@link Writes#reserve}. */
  RESERVE,
  /** {@link Writes#adjust}. */
  ADJUST,
  /** {@link Writes#extend}. */
  EXTEND,
  /** {@link Writes#confirm}, of all or of a part. */
  CONFIRM,
  /** {@link Writes#confirmOrRetake}. */
  CONFIRM_OR_RETAKE,
  /** {@link Writes#settle}. */
  SETTLE,
  /** {@link Writes#release}. */
  RELEASE,
  /** {@link Writes#refund}. */
  REFUND,
  /** {@link Writes#cancel}. */
  CANCEL,
  /**
   * A hold reached its deadline and was given back, or a lot reached its deadline and lost its free
   * units.
   */
  EXPIRE,
  /** {@link Writes#clearLimit}. */
  CLEAR_LIMIT,
  /**
   * {@link Writes#consume}. One entry of a history may be the sum of several calls that committed
   * together.
   */
  CONSUME,
  /** {@link Writes#charge}. */
  CHARGE,
  /** {@link Writes#reset}. */
  RESET,
  /** {@link Writes#capture}. */
  CAPTURE,
  /** {@link Writes#increase}. */
  INCREASE,
  /** {@link Writes#transfer}. */
  TRANSFER,
  /** {@link Writes#setFloor}. */
  SET_FLOOR,
  /** Amounts left a rolling window. */
  ROLL_OFF,
  /**
   * A key of a refilling limit regained some of its amount. An entry that raises {@code used}
   * records instead that the key {@linkplain Limit#startingWith started} below the limit's amount.
   */
  REFILL,
  /** A {@link Repair} made a counter agree with its history again. */
  REPAIR,
  /** {@link Writes#writeOff}. */
  WRITE_OFF,
  /** {@link Writes#setDeadline}. */
  SET_DEADLINE,
  /** {@link Writes#allocate}. */
  ALLOCATE,
  /** {@link Writes#pause}. */
  PAUSE,
  /** {@link Writes#resume}. */
  RESUME
}
