package dev.headroom.faults.fairness;

import dev.headroom.jdbi.BatchWriter;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.function.ToLongFunction;

/** An application's table of orders, in which each has a number beside its request's id. */
final class Orders {
  static final int BUYERS = 100;

  private final String url;

  private Orders(Stage stage) {
    url = stage.stranger.url;
  }

  /** The number is a buyer, from 0 to {@link #BUYERS} less one, with a foreign key. */
  static Orders ofBuyers(Stage stage) throws SQLException {
    Orders orders = new Orders(stage);
    orders.execute("CREATE TABLE buyer (id BIGINT PRIMARY KEY)");
    for (int buyer = 0; buyer < BUYERS; buyer++) {
      orders.execute("INSERT INTO buyer VALUES (" + buyer + ")");
    }
    orders.create("FOREIGN KEY (number) REFERENCES buyer (id)");
    return orders;
  }

  static Orders withUniqueNumbers(Stage stage) throws SQLException {
    Orders orders = new Orders(stage);
    orders.create("UNIQUE (number)");
    return orders;
  }

  private void create(String constraint) throws SQLException {
    execute(
        "CREATE TABLE orders (id VARCHAR(64) PRIMARY KEY, number BIGINT NOT NULL, %s)"
            .formatted(constraint));
  }

  /** Stores each call's value as its number. */
  static void insert(Connection connection, List<BatchWriter.Entry<Integer>> applied)
      throws SQLException {
    insert(connection, applied, BatchWriter.Entry::value);
  }

  static void insert(
      Connection connection,
      List<BatchWriter.Entry<Integer>> applied,
      ToLongFunction<BatchWriter.Entry<Integer>> number)
      throws SQLException {
    String rows = String.join(", ", Collections.nCopies(applied.size(), "(?, ?)"));
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO orders VALUES " + rows)) {
      int parameter = 1;
      for (BatchWriter.Entry<Integer> entry : applied) {
        insert.setString(parameter++, entry.requestId());
        insert.setLong(parameter++, number.applyAsLong(entry));
      }
      insert.executeUpdate();
    }
  }

  /** Returns an aggregate over the orders, such as {@code COUNT(*)}. */
  long select(String aggregate) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + aggregate + " FROM orders")) {
      row.next();
      return row.getLong(1);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(sql);
    }
  }
}
