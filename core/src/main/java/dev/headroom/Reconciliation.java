package dev.headroom;

import java.util.List;
import java.util.Optional;

/**
 * The result of checking every counter against its history.
 *
 * @param checked how many counters were checked
 * @param drifted how many of them disagree with their history
 * @param drifts the first 1,000 of those
 * @param damaged descriptions of the first 1,000 rows of the ledger that cannot be read. A counter
 *     whose history cannot be read is in {@code drifts} instead
 */
public record Reconciliation(long checked, long drifted, List<Drift> drifts, List<String> damaged) {
  /** A result without damaged rows. */
  public Reconciliation(long checked, long drifted, List<Drift> drifts) {
    this(checked, drifted, drifts, List.of());
  }

  /** Returns whether nothing has drifted or is damaged. */
  public boolean isClean() {
    return drifted == 0 && damaged.isEmpty();
  }

  /**
   * A counter that something other than Headroom has changed. The two balances can be equal, when
   * what is wrong is its floor, lots, holds or history.
   *
   * @param tenant its tenant; empty for the default one
   * @param counter the counter, in its window
   * @param expected the balance that its history adds up to
   * @param actual the balance in its row; zero if the row is gone
   */
  public record Drift(Optional<String> tenant, Counter counter, Balance expected, Balance actual) {}
}
