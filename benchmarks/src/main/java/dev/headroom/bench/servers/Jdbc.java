package dev.headroom.bench.servers;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import javax.sql.DataSource;

/** Plain JDBC, so that no rival pays for a library that it does not need. */
public final class Jdbc {
  /** The body of a transaction. */
  public interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  private Jdbc() {}

  /** Commits the work, on the pool of a {@link Sandbox}. If it throws, the pool rolls back. */
  @CanIgnoreReturnValue
  public static <T> T transaction(DataSource pool, Work<T> work) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      T result = work.run(connection);
      connection.commit();
      return result;
    }
  }

  @CanIgnoreReturnValue
  public static int update(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      // Not execute(), before which Connector/J makes a round trip of its own.
      return statement.executeUpdate();
    }
  }

  /** Returns the first column of the first row. */
  public static OptionalLong number(Connection connection, String sql, Object... values)
      throws SQLException {
    return LongStream.of(numbers(connection, sql, values)).findFirst();
  }

  /** Returns every cell, row by row. */
  public static long[] numbers(Connection connection, String sql, Object... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bind(statement, values);
      try (ResultSet rows = statement.executeQuery()) {
        int columns = rows.getMetaData().getColumnCount();
        LongStream.Builder cells = LongStream.builder();
        while (rows.next()) {
          for (int column = 1; column <= columns; column++) {
            cells.add(rows.getLong(column));
          }
        }
        return cells.build().toArray();
      }
    }
  }

  /** Returns a list of so many placeholders. */
  public static String times(int count, String placeholder) {
    return String.join(", ", Collections.nCopies(count, placeholder));
  }

  private static void bind(PreparedStatement statement, Object... values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
  }
}
