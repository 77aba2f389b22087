package dev.headroom.internal.plan;

import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.RELEASED;
import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Trait;
import org.jspecify.annotations.Nullable;

/** The state machine of a request: what each step may do in each state. */
final class Lifecycle {
  private Lifecycle() {}

  sealed interface Transition {}

  /** The step goes ahead, and leaves the request in this state if its amounts allow. */
  record Proceed(RequestState next) implements Transition {}

  record Reject(Reason reason) implements Transition {}

  /** A step of this kind has already closed the request. */
  record Repeat() implements Transition {}

  static Transition next(Request target, Operation step) {

    RequestState state = target.state();
    if (step == Operation.REFUND && !target.captured().isEmpty()) {
      return new Proceed(state);
    }
    return switch (state) {
      case HELD ->
          switch (step) {
            case ALLOCATE -> target.isAllocated() ? new Repeat() : new Proceed(state);
            case ADJUST, INCREASE, CAPTURE, EXTEND -> new Proceed(state);
            case CONFIRM, CONFIRM_OR_RETAKE, SETTLE -> new Proceed(CONFIRMED);
            default -> undoOr(step, Reason.NOT_CONFIRMED);
          };
      case EXPIRED ->
          switch (step) {
            case ALLOCATE -> new Proceed(RequestState.HELD);
            case CONFIRM_OR_RETAKE, SETTLE -> new Proceed(CONFIRMED);
            default -> undoOr(step, Reason.EXPIRED);
          };
      case CONFIRMED ->
          switch (step) {
            case ALLOCATE -> wasShipped(target) ? new Repeat() : whenFinal(target, step);
            case CONFIRM, CONFIRM_OR_RETAKE, SETTLE -> new Repeat();
            default -> whenFinal(target, step);
          };
      case APPLIED -> whenFinal(target, step);
      case REJECTED -> undoOr(step, Reason.ORIGINAL_REJECTED);
      case RELEASED -> step == Operation.RELEASE ? new Repeat() : undoOr(step, Reason.RELEASED);
      case CANCELLED ->
          switch (step) {
            case RELEASE, CANCEL -> new Repeat();
            default -> new Reject(Reason.CANCELLED);
          };
    };
  }

  /**
   * A capture or an adjust closes only an allocation, and does so when all of it has been shipped.
   */
  private static boolean wasShipped(Request target) {
    Operation last = requireNonNull(target.closing()).step();
    return last == Operation.CAPTURE || last == Operation.ADJUST;
  }

  private static Transition undoOr(Operation step, Reason otherwise) {
    return switch (step) {
      case RELEASE -> new Proceed(RELEASED);
      case CANCEL -> new Proceed(CANCELLED);
      default -> new Reject(otherwise);
    };
  }

  private static Transition whenFinal(Request target, Operation step) {
    Transition irreversible = new Reject(Reason.NOT_REVERSIBLE);
    return switch (step) {
      case REFUND ->
          Trait.REFUNDABLE.appliesTo(target.operation())
              ? new Proceed(target.state())
              : irreversible;
      case CANCEL -> canBeCancelled(target) ? new Proceed(CANCELLED) : irreversible;
      default -> new Reject(Reason.ALREADY_CONFIRMED);
    };
  }

  /** Returns the reason that a repeat gets in this state, or null if it gets the first verdict. */
  static @Nullable Reason undoneBy(RequestState state) {
    return switch (state) {
      case RELEASED -> Reason.RELEASED;
      case EXPIRED -> Reason.EXPIRED;
      case CANCELLED -> Reason.CANCELLED;
      case HELD, CONFIRMED, APPLIED, REJECTED -> null;
    };
  }

  /** To move stock back from or to a counter that is forgotten would make or lose some. */
  private static boolean canBeCancelled(Request target) {
    Operation recorded = target.operation();
    return Trait.REFUNDABLE.appliesTo(recorded)
        || (Trait.DELIVERS.appliesTo(recorded)
            && !(recorded == Operation.TRANSFER && target.call().forgotten()));
  }
}
