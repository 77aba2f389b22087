package dev.headroom.faults.fairness;

import dev.headroom.Counter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Multiplies a counter by copying its row, since millions of lots would take a quarter of an hour
 * through the API. Callers check through the API that a copy is whole.
 */
final class Copies {
  /** The key of the counter that is copied. The copies have the keys 0, 1, 2 and so on. */
  static final String ORIGINAL = "original";

  private static final int PER_STATEMENT = 1_000;

  private Copies() {}

  static void make(String url, Counter original, int copies) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      String columns = String.join(", ", columnsOfACopy(statement));
      for (int from = 0; from < copies; from += PER_STATEMENT) {
        List<String> keys =
            IntStream.range(from, Math.min(copies, from + PER_STATEMENT))
                .mapToObj(key -> "SELECT '" + key + "' AS copy")
                .toList();
        statement.executeUpdate(
            ("INSERT INTO headroom_counter SELECT %s FROM headroom_counter, (%s) copies"
                    + " WHERE counter_name = '%s' AND item_key = '%s'")
                .formatted(columns, String.join(" UNION ALL ", keys), original.name(), ORIGINAL));
      }
    }
  }

  private static List<String> columnsOfACopy(Statement statement) throws SQLException {
    List<String> columns = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery("SHOW COLUMNS FROM headroom_counter")) {
      while (rows.next()) {
        String name = rows.getString(1);
        boolean hasTheKey = name.equals("counter_key") || name.equals("item_key");
        columns.add(hasTheKey ? "REPLACE(%s, '%s', copy)".formatted(name, ORIGINAL) : name);
      }
    }
    return columns;
  }
}
