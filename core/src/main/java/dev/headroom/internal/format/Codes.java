package dev.headroom.internal.format;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import java.util.List;

/** A constant is stored as its place in these lists, so only ever add to their ends. */
final class Codes {
  /** The first byte of every body. */
  static final int FORMAT = 1;

  static final List<Operation> OPERATIONS =
      List.of(
          Operation.DEDUCT,
          Operation.RESTOCK,
          Operation.SET_LIMIT,
          Operation.RECOUNT,
          Operation.RESERVE,
          Operation.ADJUST,
          Operation.EXTEND,
          Operation.CONFIRM,
          Operation.CONFIRM_OR_RETAKE,
          Operation.SETTLE,
          Operation.RELEASE,
          Operation.REFUND,
          Operation.CANCEL,
          Operation.EXPIRE);

  static final List<RequestState> STATES =
      List.of(
          RequestState.APPLIED,
          RequestState.HELD,
          RequestState.CONFIRMED,
          RequestState.REJECTED,
          RequestState.RELEASED,
          RequestState.EXPIRED,
          RequestState.CANCELLED);

  static final List<Reason> REASONS =
      List.of(
          Reason.INSUFFICIENT,
          Reason.EXPIRED,
          Reason.RELEASED,
          Reason.CANCELLED,
          Reason.ALREADY_CONFIRMED,
          Reason.NOT_CONFIRMED,
          Reason.EXCEEDS_ORIGINAL,
          Reason.UNKNOWN_REQUEST,
          Reason.ORIGINAL_REJECTED,
          Reason.NOT_REVERSIBLE,
          Reason.STALE_LEVEL);

  private Codes() {}
}
