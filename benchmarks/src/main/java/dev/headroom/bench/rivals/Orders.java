package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The three business rows of a checkout. Without a checkout it does nothing. */
public final class Orders {
  /** Runs one statement in the transaction at hand. */
  public interface Statements {
    void update(String sql, Object[] values) throws SQLException;
  }

  private final Sandbox database;
  private final List<String> tables;

  public Orders(Sandbox database, Shelf shelf) throws SQLException {
    this.database = database;
    this.tables = shelf.checkout() ? List.of("shop_order", "shop_line", "shop_payment") : List.of();
    for (String table : tables) {
      database.execute(
          "CREATE TABLE %s (id %s PRIMARY KEY, order_id VARCHAR(36) NOT NULL, amount BIGINT NOT NULL)"
              .formatted(table, database.engine().serialType()));
    }
  }

  public boolean areWritten() {
    return !tables.isEmpty();
  }

  public void write(Connection connection, String id) throws SQLException {
    write(connection, List.of(id));
  }

  public void write(Connection connection, List<String> ids) throws SQLException {
    write((sql, values) -> Jdbc.update(connection, sql, values), ids);
  }

  /** One INSERT for each table, however many orders there are. */
  public void write(Statements statements, List<String> ids) throws SQLException {
    Object[] values = new Object[2 * ids.size()];
    for (int i = 0; i < ids.size(); i++) {
      values[2 * i] = ids.get(i);
      values[2 * i + 1] = 1;
    }
    String rows = Jdbc.times(ids.size(), "(?, ?)");
    for (String table : tables) {
      statements.update("INSERT INTO " + table + " (order_id, amount) VALUES " + rows, values);
    }
  }

  /** Returns the number of orders, and fails unless each table has that many rows. */
  public long count() throws SQLException {
    Set<Long> counts = new HashSet<>();
    for (String table : tables) {
      counts.add(database.count(table));
    }
    if (counts.size() > 1) {
      throw new IllegalStateException("The tables of the orders differ in size: " + counts);
    }
    return counts.stream().findAny().orElse(0L);
  }
}
