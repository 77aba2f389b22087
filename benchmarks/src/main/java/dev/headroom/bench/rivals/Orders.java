package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The three business inserts of a checkout. Without a checkout it does nothing. */
public final class Orders {
  private final Sandbox database;
  private final List<String> tables;

  public Orders(Sandbox database, Shelf shelf) throws SQLException {
    this.database = database;
    this.tables = shelf.checkout() ? List.of("shop_order", "shop_line", "shop_payment") : List.of();
    for (String table : tables) {
      database.execute(
          "CREATE TABLE "
              + table
              + " (id BIGINT AUTO_INCREMENT PRIMARY KEY,"
              + " order_id VARCHAR(36) NOT NULL, amount BIGINT NOT NULL)");
    }
  }

  public void write(Connection connection, String id) throws SQLException {
    for (String table : tables) {
      Jdbc.update(connection, "INSERT INTO " + table + " (order_id, amount) VALUES (?, ?)", id, 1);
    }
  }

  public long count() throws SQLException {
    return tables.isEmpty() ? 0 : database.count(tables.get(tables.size() - 1));
  }
}
