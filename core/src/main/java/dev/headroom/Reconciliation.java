package dev.headroom;

import java.util.List;
import java.util.Optional;

/**
 * The result of checking every counter against its history.
 *
 * @param checked how many counters were checked
 * @param drifted how many of them disagree with their history
 * @param drifts the first 1,000 of those
 */
public record Reconciliation(long checked, long drifted, List<Drift> drifts) {

  /** Returns whether nothing has drifted. */
  public boolean isClean() {
    return drifted == 0;
  }

  /**
   * A counter that something other than Headroom changed.
   *
   * @param tenant its tenant; empty for the default one
   * @param counter the counter; {@code resetsAt} of the balances tells the window
   * @param expected what its history adds up to
   * @param actual what its row says; zero if the row is gone
   */
  public record Drift(Optional<String> tenant, Counter counter, Balance expected, Balance actual) {}
}
