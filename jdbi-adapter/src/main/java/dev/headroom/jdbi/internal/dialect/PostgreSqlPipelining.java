package dev.headroom.jdbi.internal.dialect;

import java.sql.SQLException;
import java.time.Duration;

/**
 * The driver splits a string into statements and sends them together. After an error, none can
 * commit.
 */
record PostgreSqlPipelining(Dialect dialect) implements Pipelining {

  private static final String NOT_A_NUMBER = "22P02";

  /** Plain SQL cannot raise an error, but a failed cast quotes its text in the server's log. */
  private static final String MISS =
      "Headroom: harmless. A cached counter was out of date or a request was repeated, so the"
          + " batch runs again";

  private static final String FAILS_UNLESS_COUNT =
      "SELECT CAST(CASE WHEN COUNT(*) = ? THEN '0' ELSE '"
          + MISS
          + "' END AS INTEGER) AS as_guessed FROM ";

  @Override
  public boolean logsMisses() {
    return true;
  }

  @Override
  public Sql inserting(Sql insert, int rows) {
    return changing(insert.add(" ON CONFLICT DO NOTHING"), rows);
  }

  @Override
  public Sql changing(Sql write, int rows) {
    return Sql.of("WITH changed AS (")
        .add(write)
        .add(" RETURNING 1) " + FAILS_UNLESS_COUNT + "changed", (long) rows);
  }

  @Override
  public Sql locking(Sql fromAndWhere, int rows, Duration lockWait) {
    return Sql.of(FAILS_UNLESS_COUNT + "(SELECT 1", (long) rows)
        .add(fromAndWhere)
        .add(" ORDER BY tenant, counter_key" + dialect.forUpdate(lockWait) + ") locked");
  }

  @Override
  public boolean isMiss(SQLException e) {
    return NOT_A_NUMBER.equals(e.getSQLState()) && String.valueOf(e.getMessage()).contains(MISS);
  }

  @Override
  public boolean stoppedShort(SqlConnection db, SQLException e) {
    return dialect.refusedCommit(e);
  }
}
