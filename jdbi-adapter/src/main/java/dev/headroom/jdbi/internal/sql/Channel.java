package dev.headroom.jdbi.internal.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the statements of a write set reach the server: one by one, or held back to travel together.
 * One that holds them back returns true, and finds out later.
 */
public interface Channel {
  /** Runs a write whose count does not matter. */
  void send(Sql write);

  /**
   * Runs a write, and returns whether it has changed so many rows.
   *
   * @param mayMiss whether another count is to be expected now and then
   */
  boolean change(Sql write, int rows, boolean mayMiss);

  /** Inserts rows whose keys are free if the checks before have passed. */
  void insert(Table table, List<@Nullable Object[]> rows);

  /** Inserts the rows, and returns whether all their keys were free. */
  @CanIgnoreReturnValue
  boolean insertNew(Table table, List<@Nullable Object[]> rows);

  /** Locks the sorted counters, and returns whether they are exactly as given. */
  boolean lockExpected(List<CounterRow> rows);

  /** Returns whether one UPDATE of so many counters can do that too. */
  boolean locksWhileTaking(int counters);
}
