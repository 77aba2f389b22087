package dev.headroom.jdbi.internal.dialect;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a database takes a transaction's statements and its COMMIT in one round trip. Nobody looks at
 * a count before the commit, so the server must: a wrong one raises an error, which stops the rest.
 */
public interface Pipelining {

  /** Returns why a pool with this URL, or with none, cannot take several statements at once. */
  default Optional<String> obstacle(@Nullable String url) {
    return Optional.empty();
  }

  /** Returns the URL for connections that do. */
  default String url(String plain) {
    return plain;
  }

  /**
   * Returns whether the server keeps a failed check out of its log. If not, a check that may miss
   * returns true or false instead, and the commit waits for that answer.
   */
  boolean missesQuietly();

  /** Throws unless the text is one statement, where a plain connection would take no more. */
  default void requireOneStatement(Connection connection, String sql) throws SQLException {}

  /** Returns what inserts so many rows, and fails if one of them exists. */
  default Sql inserting(Sql insert, int rows) {
    return insert;
  }

  /** Returns the write with a limit on its wait for locks, where the session's is too coarse. */
  default Sql bounded(Sql write, Duration lockWait) {
    return write;
  }

  /** Returns whether a write that waits too long must be cancelled from outside instead. */
  default boolean needsCancelling() {
    return false;
  }

  /** Returns whether an UPDATE of several counters locks them in the order of their keys. */
  default boolean updatesInKeyOrder() {
    return false;
  }

  /** Returns what runs the write, and fails unless it has changed so many rows. */
  Sql changing(Sql write, int rows, boolean mayMiss);

  /**
   * Returns what locks the counters that are found, in order, and fails unless they are so many.
   */
  Sql locking(Sql fromAndWhere, int rows, Duration lockWait);

  /** Returns whether the error is one of those checks', or a duplicate key. */
  boolean isMiss(SQLException e);

  /**
   * Returns whether statements that end in COMMIT, and have failed so, have certainly not
   * committed.
   */
  boolean stoppedShort(SqlConnection db, SQLException e);
}
