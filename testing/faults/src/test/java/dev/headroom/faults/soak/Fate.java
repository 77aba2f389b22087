package dev.headroom.faults.soak;

import dev.headroom.Operation;
import dev.headroom.faults.soak.Journal.Call;
import java.util.List;

/**
 * What became of a step, over all its tries.
 *
 * @param applied whether it took effect
 * @param rejected whether it was told that it did not
 * @param early whether it undid a request that had not come
 */
record Fate(Step step, List<Call> tries, boolean applied, boolean rejected, boolean early) {

  /**
   * A verdict that no id records is given anew to each try, so one in doubt may have had its own.
   */
  boolean allowsApplications(long times) {
    return allows(times, applied, step.operation() == Operation.EXTEND);
  }

  boolean allowsRejections(long times) {
    return allows(times, rejected, !step.hasOwnId());
  }

  private boolean allows(long times, boolean known, boolean unrecorded) {
    long doubts = unrecorded ? tries.stream().filter(call -> call.told().leavesDoubt()).count() : 0;
    long more = times - (known ? 1 : 0);
    return more >= 0 && more <= doubts;
  }
}
