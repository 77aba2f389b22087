package dev.headroom.jdbi.internal.dialect;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * The driver splits a string into statements and sends them together. After an error, none can
 * commit.
 */
record PostgreSqlPipelining(Dialect dialect) implements Pipelining {

  private static final Set<String> DIVISION_BY_ZERO_OR_DUPLICATE_KEY = Set.of("22012", "23505");

  private static final String FAILS_UNLESS_COUNT =
      "SELECT 1 / CAST(COUNT(*) = ? AS INTEGER) AS as_guessed FROM ";

  @Override
  public Optional<String> url(String plain) {
    return Optional.of(plain);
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
    return DIVISION_BY_ZERO_OR_DUPLICATE_KEY.contains(String.valueOf(e.getSQLState()));
  }

  @Override
  public boolean stoppedShort(SqlConnection db, SQLException e) {
    return dialect.refusedCommit(e);
  }
}
