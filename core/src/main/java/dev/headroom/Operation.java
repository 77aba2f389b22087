package dev.headroom;

/** The kinds of write, as they appear in look-ups, history and metrics. */
public enum Operation {
  DEDUCT,
  RESTOCK,
  SET_LIMIT,
  RECOUNT,
  RESERVE,
  ADJUST,
  EXTEND,
  CONFIRM,
  CONFIRM_OR_RETAKE,
  SETTLE,
  RELEASE,
  REFUND,
  CANCEL,
  /** A hold reached its deadline and was given back, or a lot did and is gone. */
  EXPIRE,
  CLEAR_LIMIT,
  /** Deductions without ids. An entry of the history has the sum of a run of them. */
  CONSUME,
  CHARGE,
  RESET,
  CAPTURE,
  INCREASE,
  TRANSFER,
  SET_FLOOR,
  /** Amounts left a rolling window. */
  ROLL_OFF
}
