package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.OptionalLong;

/** Hand-written SQL on a table of counters and a ledger of requests. */
abstract class SqlCounters extends Transactions {
  final Shelf shelf;
  private final Orders orders;

  /** Spreads each item over {@code rowsPerItem} rows, whose ids are consecutive. */
  SqlCounters(Sandbox database, Shelf shelf, int rowsPerItem) throws SQLException {
    super(database);
    this.shelf = shelf;
    this.orders = new Orders(database, shelf);
    database.execute(
        "CREATE TABLE counter (id INT PRIMARY KEY, quota BIGINT NOT NULL, used BIGINT NOT NULL)");
    database.execute(
        "CREATE TABLE ledger (id %s PRIMARY KEY, items VARCHAR(255) NOT NULL, applied BOOLEAN NOT NULL)"
            .formatted(database.engine().idType()));
    database.insert(
        "counter",
        shelf.items() * rowsPerItem,
        id -> id + ", " + shelf.unitsOf(id / rowsPerItem) / rowsPerItem + ", 0");
  }

  /** Writes the ledger row and, in a checkout, the order. */
  final void record(Connection connection, String id, int[] items) throws SQLException {
    writeLedger(connection, id, items, true);
    orders.write(connection, id);
  }

  @Override
  final void recordRejection(Connection connection, String id, int[] items) throws SQLException {
    writeLedger(connection, id, items, false);
  }

  private static void writeLedger(Connection connection, String id, int[] items, boolean applied)
      throws SQLException {
    Jdbc.update(
        connection, "INSERT INTO ledger VALUES (?, ?, ?)", id, Arrays.toString(items), applied);
  }

  static boolean takeIfItFits(Connection connection, int row, int amount) throws SQLException {
    String sql = "UPDATE counter SET used = used + ? WHERE id = ? AND used + ? <= quota";
    return Jdbc.update(connection, sql, amount, row, amount) == 1;
  }

  @Override
  public Totals totals() throws SQLException {
    return new Totals(
        database.number("SELECT SUM(used) FROM counter"),
        OptionalLong.of(database.count("ledger")),
        orders.count());
  }
}
