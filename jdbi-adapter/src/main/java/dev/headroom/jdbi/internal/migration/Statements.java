package dev.headroom.jdbi.internal.migration;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Backoff;
import dev.headroom.jdbi.internal.dialect.Restoring;
import dev.headroom.jdbi.internal.dialect.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Runs SQL that every supported database spells alike. */
record Statements(Connection connection) {
  /** Keeps an insert within the number of arguments that every driver takes. */
  private static final int MAX_ROWS = 2_000;

  private static final int MAX_TRIES = 20;

  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  <T> List<T> query(String sql, Mapper<T> mapper, Object... arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, Arrays.asList(arguments));
      try (ResultSet rows = statement.executeQuery()) {
        List<T> all = new ArrayList<>();
        while (rows.next()) {
          all.add(mapper.map(rows));
        }
        return all;
      }
    }
  }

  /** Reads the first rows of a range. The key is what follows the tenant in the primary key. */
  <T> List<T> first(int rows, String select, Range range, String key, Mapper<T> mapper)
      throws SQLException {
    return query(
        select + " WHERE " + range.condition() + " ORDER BY tenant, " + key + " LIMIT " + rows,
        mapper,
        range.arguments().toArray());
  }

  void update(String sql, Object... arguments) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, Arrays.asList(arguments));
      statement.executeUpdate();
    }
  }

  void insert(String tableAndColumns, List<List<?>> rows) throws SQLException {
    if (rows.size() > MAX_ROWS) {
      insert(tableAndColumns, rows.subList(0, rows.size() / 2));
      insert(tableAndColumns, rows.subList(rows.size() / 2, rows.size()));
      return;
    }
    if (rows.isEmpty()) {
      return;
    }
    String one = "(?" + ",?".repeat(rows.get(0).size() - 1) + ")";
    String sql =
        "INSERT INTO "
            + tableAndColumns
            + " VALUES "
            + String.join(",", Collections.nCopies(rows.size(), one));
    update(sql, rows.stream().flatMap(List::stream).toArray());
  }

  private static void bind(PreparedStatement statement, List<?> arguments) throws SQLException {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof byte[] bytes) {
        Sql.bind(statement, i + 1, bytes);
      } else {
        statement.setObject(i + 1, arguments.get(i));
      }
    }
  }

  Restoring leaveAutoCommit() throws SQLException {
    int isolation = connection.getTransactionIsolation();
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    connection.setAutoCommit(false);
    return () -> {
      // Turning autocommit on would commit half a chunk.
      connection.rollback();
      connection.setAutoCommit(true);
      connection.setTransactionIsolation(isolation);
    };
  }

  interface Chunk {
    /** Returns whether there is more to do. */
    boolean write() throws SQLException;
  }

  @CanIgnoreReturnValue
  boolean commit(Chunk chunk) throws SQLException {
    for (int tries = 1; ; tries++) {
      try {
        boolean more = chunk.write();
        connection.commit();
        return more;
      } catch (SQLException e) {
        // Another instance may have kept the lock for long or, on Galera, won the commit.
        if (tries == MAX_TRIES || !rollsBack()) {
          throw e;
        }
        Backoff.pause(tries, Duration.ofSeconds(1));
      }
    }
  }

  private boolean rollsBack() {
    try {
      connection.rollback();
      return true;
    } catch (SQLException connectionIsLost) {
      return false;
    }
  }
}
