package dev.headroom.faults.soak;

import dev.headroom.Operation;
import java.util.HashMap;
import java.util.Map;

/** What one request must amount to, worked out only from the steps that were told "applied". */
final class Model {
  private Map<String, Long> lines = Map.of();
  private Map<String, Long> captured = Map.of();
  private boolean open;
  private boolean allocated;
  private boolean undone;
  private long expiresAt;

  void apply(Step step, Told told) {
    expiresAt = Math.max(expiresAt, told.expiresAt());
    switch (step.operation()) {
      case DEDUCT, CHARGE, CONSUME, ADJUST -> lines = taken(step, told);
      case INCREASE ->
          step.amounts().forEach((name, amount) -> lines.merge(name, amount, Long::sum));
      case CAPTURE -> {
        captured = step.amounts();
        captured.forEach((name, amount) -> lines.merge(name, -amount, Long::sum));
      }
      case RESERVE -> {
        lines = taken(step, told);
        open = true;
      }
      case CONFIRM, CONFIRM_OR_RETAKE, SETTLE -> {
        lines = step.lines().isEmpty() ? lines : step.amounts();
        open = false;
      }
      case REFUND ->
          step.amounts().forEach((name, amount) -> lines.merge(name, -amount, Long::sum));
      case ALLOCATE -> allocated = true;
      case RELEASE -> undone = true;
      case CANCEL -> {
        undone = true;
        captured = Map.of();
      }
      default -> {}
    }
  }

  /** Of a draw, what the answer says came from scarce stock; the rest must be from plenty. */
  private static Map<String, Long> taken(Step step, Told told) {
    Map<String, Long> amounts = step.amounts();
    if (step.isDraw()) {
      long scarce = told.usedChangeOf(Catalog.SCARCE);
      amounts.replaceAll((name, all) -> name.charAt(0) == Catalog.SCARCE ? scarce : all - scarce);
    }
    return amounts;
  }

  /** Returns whether the stories give the step any cause to be refused for this reason. */
  boolean mayRefuse(Step step, String reason) {
    return switch (reason) {
      case "INSUFFICIENT" -> {
        Map<String, Long> asked = new HashMap<>(step.lines().isEmpty() ? lines : step.amounts());
        asked.values().removeIf(amount -> amount == 0);
        boolean takesBackRestock = step.operation() == Operation.CANCEL && lines.isEmpty();
        yield takesBackRestock
            || (!step.isDraw()
                && step.operation() != Operation.CHARGE
                && asked.keySet().stream().anyMatch(c -> c.charAt(0) != Catalog.PLENTY));
      }
      case "EXPIRED" ->
          (step.operation() == Operation.RESTOCK || step.namesALot())
              ? step.term() != 0
              : open
                  && !allocated
                  && step.operation() != Operation.ALLOCATE
                  && step.operation() != Operation.SETTLE
                  && step.operation() != Operation.CONFIRM_OR_RETAKE;
      case "RELEASED", "CANCELLED" -> undone;
      case "UNKNOWN_LOT" -> step.namesALot() && step.operation() != Operation.RESTOCK;
      case "OTHER_DEADLINE" ->
          step.operation() == Operation.TRANSFER
              ? step.amounts().keySet().stream().allMatch(c -> c.charAt(0) == Catalog.SCARCE)
              : step.namesALot() && step.operation() == Operation.RESTOCK;
      case "STALE_LEVEL" -> step.operation() == Operation.RECOUNT;
      default -> false;
    };
  }

  boolean isUndone() {
    return undone;
  }

  long expiresAt() {
    return expiresAt;
  }

  /** Returns what it takes of each counter once every open hold has expired. */
  Map<String, Long> takenInTheEnd() {
    Map<String, Long> taken = new HashMap<>(open || undone ? Map.of() : lines);
    captured.forEach((name, amount) -> taken.merge(name, amount, Long::sum));
    taken.values().removeIf(amount -> amount == 0);
    return taken;
  }
}
