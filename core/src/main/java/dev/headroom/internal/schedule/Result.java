package dev.headroom.internal.schedule;

import dev.headroom.internal.commit.Ending;
import dev.headroom.internal.commit.Writers;
import dev.headroom.internal.plan.Decision;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of a batch's transaction. Calls that got a verdict have been answered.
 *
 * @param ending how the transaction ended
 * @param why the error that ended it, if any
 * @param postponed the calls that were left out, or were found to need a locked row
 * @param writers what became of the callers' writers
 * @param wasAsCached whether the counters were as cached
 * @param foundRepeats whether an id was in use
 */
record Result(
    Ending ending,
    @Nullable Throwable why,
    Map<Call, Decision.Postponed> postponed,
    Writers.Report writers,
    boolean wasAsCached,
    boolean foundRepeats) {

  static Result of(Ending ending, @Nullable Throwable why) {
    return new Result(ending, why, Map.of(), Writers.Report.NONE, false, false);
  }

  boolean isCommitted() {
    return ending == Ending.COMMITTED;
  }
}
