package dev.headroom.internal.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.headroom.Operation;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/**
 * What code outside {@code ops} needs to know about an operation. The table has no default, so a
 * new operation does not compile until it has a row.
 */
public enum Trait {
  /** All that it changes of {@code used} is held, or was held until that moment. */
  MOVES_HELD,
  /** It may put more into a hold. */
  ADDS_TO_HOLD,
  /** Its request can be refunded or cancelled. */
  REFUNDABLE,
  /**
   * Its request brings units to an item and claims none. Cancelling it is a loss of those units.
   */
  DELIVERS,
  /** It gives back all that a request has, and may arrive before that request. */
  UNDOES,
  /** It brings a limit up to date, and so comes before the call that caused it. */
  UPDATES_LIMIT;

  private static final Map<Operation, Set<Trait>> TABLE =
      Arrays.stream(Operation.values()).collect(toMap(each -> each, Trait::allOf));

  private static Set<Trait> allOf(Operation operation) {
    return switch (operation) {
      case DEDUCT, CHARGE -> Set.of(REFUNDABLE);
      case RESERVE -> Set.of(MOVES_HELD, ADDS_TO_HOLD, REFUNDABLE);
      case ADJUST, INCREASE, ALLOCATE -> Set.of(MOVES_HELD, ADDS_TO_HOLD);
      case CONFIRM, CONFIRM_OR_RETAKE, SETTLE, EXPIRE -> Set.of(MOVES_HELD);
      case RELEASE -> Set.of(MOVES_HELD, UNDOES);
      case CANCEL -> Set.of(UNDOES);
      case RESTOCK, TRANSFER -> Set.of(DELIVERS);
      case SET_LIMIT, REFILL -> Set.of(UPDATES_LIMIT);
      case CONSUME, EXTEND, CAPTURE, REFUND -> Set.of();
      case RECOUNT, WRITE_OFF, SET_FLOOR, SET_DEADLINE, PAUSE, RESUME -> Set.of();
      case CLEAR_LIMIT, RESET, ROLL_OFF, REPAIR -> Set.of();
    };
  }

  public boolean appliesTo(Operation operation) {
    return requireNonNull(TABLE.get(operation)).contains(this);
  }
}
