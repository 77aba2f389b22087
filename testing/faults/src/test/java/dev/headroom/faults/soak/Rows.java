package dev.headroom.faults.soak;

import dev.headroom.jdbi.BatchWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** The application's writer. Its table has no unique key that would stop a second row. */
final class Rows implements BatchWriter<String> {
  static final Rows WRITER = new Rows();
  static final String TABLE =
      "CREATE TABLE written_row (id BIGINT AUTO_INCREMENT PRIMARY KEY, row_text VARCHAR(120))";

  private Rows() {}

  static String applied(String key) {
    return "applied " + key;
  }

  static String rejected(String key) {
    return "rejected " + key;
  }

  @Override
  public void write(Connection connection, List<Entry<String>> applied) throws SQLException {
    insert(connection, applied, Rows::applied);
  }

  @Override
  public void writeRejected(Connection connection, List<Entry<String>> rejected)
      throws SQLException {
    insert(connection, rejected, Rows::rejected);
  }

  private static void insert(
      Connection connection, List<Entry<String>> entries, UnaryOperator<String> text)
      throws SQLException {
    String values = String.join(",", Collections.nCopies(entries.size(), "(?)"));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO written_row (row_text) VALUES " + values)) {
      for (int i = 0; i < entries.size(); i++) {
        insert.setString(i + 1, text.apply(entries.get(i).value()));
      }
      insert.executeUpdate();
    }
  }
}
