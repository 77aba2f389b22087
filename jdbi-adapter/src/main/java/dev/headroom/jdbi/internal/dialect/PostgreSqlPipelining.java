package dev.headroom.jdbi.internal.dialect;

import java.sql.SQLException;
import java.time.Duration;

/**
 * The driver splits a string into statements and sends them together. After an error, none can
 * commit.
 */
record PostgreSqlPipelining(Dialect dialect) implements Pipelining {
  private static final String NOT_A_NUMBER = "22P02";

  /** Plain SQL cannot raise an error, but a failed cast quotes its text. */
  private static final String REFUSED = "Headroom: the conditional UPDATE refused a planned amount";

  private static final String FAILS_UNLESS_COUNT =
      "SELECT CAST(CASE WHEN COUNT(*) = ? THEN '1' ELSE '" + REFUSED + "' END AS INTEGER) FROM ";
  private static final String IS_COUNT = "SELECT COUNT(*) = ? FROM ";

  @Override
  public boolean missesQuietly() {
    return false;
  }

  @Override
  public Sql inserting(Sql insert, int rows) {
    return changing(insert.add(" ON CONFLICT DO NOTHING"), rows, true);
  }

  @Override
  public Sql changing(Sql write, int rows, boolean mayMiss) {
    return Sql.of(PostgreSql.HARMLESS + "WITH changed AS (")
        .add(write)
        .add(" RETURNING 1) " + (mayMiss ? IS_COUNT : FAILS_UNLESS_COUNT) + "changed", (long) rows);
  }

  @Override
  public Sql locking(Sql fromAndWhere, int rows, Duration lockWait) {
    return Sql.of(PostgreSql.HARMLESS + IS_COUNT + "(SELECT 1", (long) rows)
        .add(fromAndWhere)
        .add(" ORDER BY tenant, counter_key" + dialect.forUpdate(lockWait) + ") locked");
  }

  @Override
  public boolean isMiss(SQLException e) {
    return NOT_A_NUMBER.equals(e.getSQLState()) && String.valueOf(e.getMessage()).contains(REFUSED);
  }

  @Override
  public boolean stoppedShort(SqlConnection db, SQLException e) {
    return dialect.refusedCommit(e);
  }
}
