package dev.headroom.faults.soak;

import dev.headroom.Operation;
import java.util.HashMap;
import java.util.Map;

/** What one request must amount to, worked out only from the steps that were told "applied". */
final class Model {
  private Map<String, Long> lines = Map.of();
  private boolean open;
  private boolean undone;
  private long expiresAt;

  void apply(Step step, Told told) {
    expiresAt = Math.max(expiresAt, told.expiresAt());
    switch (step.operation()) {
      case DEDUCT, ADJUST -> lines = step.amounts();
      case RESERVE -> {
        lines = step.amounts();
        open = true;
      }
      case CONFIRM, CONFIRM_OR_RETAKE, SETTLE -> {
        lines = step.lines().isEmpty() ? lines : step.amounts();
        open = false;
      }
      case REFUND ->
          step.amounts().forEach((name, amount) -> lines.merge(name, -amount, Long::sum));
      case RELEASE, CANCEL -> undone = true;
      default -> {}
    }
  }

  /** Returns whether the stories give the step any cause to be refused for this reason. */
  boolean mayRefuse(Step step, String reason) {
    return switch (reason) {
      case "INSUFFICIENT" -> {
        Map<String, Long> asked = step.lines().isEmpty() ? lines : step.amounts();
        boolean takesBackRestock = step.operation() == Operation.CANCEL && lines.isEmpty();
        yield takesBackRestock
            || asked.keySet().stream().anyMatch(c -> c.charAt(0) != Catalog.PLENTY);
      }
      case "EXPIRED" ->
          open
              && step.operation() != Operation.SETTLE
              && step.operation() != Operation.CONFIRM_OR_RETAKE;
      case "RELEASED", "CANCELLED" -> undone;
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
    taken.values().removeIf(amount -> amount == 0);
    return taken;
  }
}
