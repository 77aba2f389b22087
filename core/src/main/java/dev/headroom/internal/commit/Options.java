package dev.headroom.internal.commit;

import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RowId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt is told about its calls, and about other transactions.
 *
 * @param joined whether it runs in a caller's transaction
 * @param sharded whether each tenant has its own queue for the feed
 * @param trustsIds whether its ids are likely to be new
 * @param trustsCache whether cached counters are likely to be right
 * @param checksHolds whether an earlier attempt found the row of a hold gone
 * @param mustStaySmall whether large stored requests must be left to a batch of their own
 * @param sized the commands for whose stored requests room was made
 * @param outOfTurn the commands that have overtaken a call which might make room for them
 * @param postponed the commands that must sit this attempt out
 * @param locked the rows that others are known to hold; null if there has been none for a while
 * @param expected how the batch ahead expects to leave its counters
 */
public record Options(
    boolean joined,
    boolean sharded,
    boolean trustsIds,
    boolean trustsCache,
    boolean checksHolds,
    boolean mustStaySmall,
    Set<Command> sized,
    Set<Command> outOfTurn,
    Map<Command, Decision.Postponed> postponed,
    @Nullable Set<RowId> locked,
    List<CounterRow> expected) {

  /** Returns the options of a joined call, which is alone in its attempt. */
  public static Options joined(boolean sharded, boolean checksHolds) {
    return new Options(
        true,
        sharded,
        true,
        true,
        checksHolds,
        false,
        Set.of(),
        Set.of(),
        Map.of(),
        null,
        List.of());
  }

  /**
   * A joined call cannot be undone cheaply if it proves to be a repeat. Behind another batch,
   * claiming the ids is the work that can be done while that one commits.
   */
  boolean mayClaimWithCommit() {
    return trustsIds && !joined && expected.isEmpty();
  }

  boolean isLocked(RowId row) {
    return locked != null && locked.contains(row);
  }
}
