package dev.headroom.internal.plan;

import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.util.List;

/** The planner's result for one command. */
public sealed interface Decision {
  /** A verdict, new or repeated. */
  record Decided(Verdict verdict, boolean replayed) implements Decision {}

  /**
   * The command contradicts the ledger, or has no amount for a limit. It changed nothing, and its
   * caller gets the error.
   */
  record Misuse(RuntimeException error) implements Decision {}

  /** The holds that a sweep gave back on its counter, and whether none is left due. */
  record Swept(List<RequestId> holds, boolean finished) implements Decision {}

  /** The command cannot be decided yet. Its id stays unused, and it must be sent again. */
  sealed interface Postponed extends Decision {}

  /** Another transaction is known to have locked this row. */
  record Locked(RowId row) implements Postponed {}

  /** More holds are due on the counter than one transaction should give back. */
  record Backlog(CounterId counter) implements Postponed {}

  /** Limit functions must run first. */
  record NeedsLimits(List<Question> questions) implements Postponed {}

  /** The stored requests that it names have about this many lines, which do not fit this batch. */
  record TooLarge(int lines) implements Postponed {
    /** A call with this many lines goes to the lane for large calls. */
    public static final int LEAST_LINES = 480;

    /** For a call that needs many side rows or much history, which have no lines to count. */
    public static final TooLarge FOR_A_SMALL_BATCH = new TooLarge(LEAST_LINES);
  }

  /** A call that arrived earlier might have made room for it. */
  record OutOfTurn() implements Postponed {}

  /** It shares an id with a command before it that was postponed. */
  record Behind() implements Postponed {}

  /** Its writer has failed or is too slow, so its rows are not in this transaction. */
  record Unwritten() implements Postponed {}

  /**
   * A call of a limit function that is needed.
   *
   * @param item the counter and window
   * @param isRefresh whether an amount is known, which can be used if the function fails
   */
  record Question(CallLine item, boolean isRefresh) {
    public static Question of(CallLine item, ResolvedLimit resolved, CounterRow row) {
      return new Question(item, row.version() > 0 || resolved.amount() != null);
    }
  }
}
