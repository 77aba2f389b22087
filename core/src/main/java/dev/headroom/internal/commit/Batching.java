package dev.headroom.internal.commit;

import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Plan;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.RowId;
import java.util.List;
import java.util.Set;

/**
 * What an attempt is told of the calls round it. The defaults are for a joined call, which has
 * none.
 */
public interface Batching {
  Batching JOINED = new Batching() {};

  /** Returns whether someone else is known to hold the row, so that it is not worth waiting for. */
  default boolean isLocked(RowId row) {
    return false;
  }

  /**
   * Returns whether others' locks are about, which a read can give up on more cheaply than a write.
   */
  default boolean expectsLocks() {
    return false;
  }

  /** Returns whether the command's writer is known to be too slow for this batch. */
  default boolean hasSlowWriter(Command command) {
    return false;
  }

  /** Returns whether guesses have lately been wrong, so that one is not worth a transaction. */
  default boolean doubtsHints() {
    return false;
  }

  /** Returns whether large stored requests must be left to a batch of their own. */
  default boolean mustStaySmall() {
    return false;
  }

  /** Returns whether room was made for the stored requests that the command names. */
  default boolean isSized(Command command) {
    return true;
  }

  /** Returns the commands that have overtaken a call which might make room for them. */
  default Set<Command> outOfTurn() {
    return Set.of();
  }

  /**
   * Gets the limits that the guess lacks, if that takes only a moment. Returns whether it tried.
   */
  default boolean askBriefly(Plan guess) {
    return false;
  }

  /** Returns how the batch ahead expects to leave its counters. */
  default List<CounterRow> expectedRows() {
    return List.of();
  }

  /** Tells the batch behind what this one expects. */
  default void expect(Plan guess) {}

  /** Returns once the batch ahead has committed, or throws as a lock wait does. */
  default void awaitTurn() {}
}
