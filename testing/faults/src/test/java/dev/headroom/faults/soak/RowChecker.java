package dev.headroom.faults.soak;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.faults.soak.Checker.Violation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each verdict has its writer's row exactly once, and there is no other row. */
final class RowChecker {
  private final Map<String, Long> unexplained;
  private final Findings findings;

  RowChecker(Evidence evidence, Findings findings) {
    this.unexplained = new HashMap<>(evidence.writtenRows());
    this.findings = findings;
  }

  void check(Fate fate) {
    if (fate.step().hasRows()) {
      long applied = strike(Rows.applied(fate.step().key()));
      long rejected = strike(Rows.rejected(fate.step().key()));
      findings.require(
          fate.allowsApplications(applied) && fate.allowsRejections(rejected),
          Violation.WRONG_ROWS,
          List.of(applied, rejected, fate));
    }
  }

  private long strike(String text) {
    return requireNonNullElse(unexplained.remove(text), 0L);
  }

  void finish() {
    findings.require(unexplained.isEmpty(), Violation.WRONG_ROWS, unexplained);
  }
}
