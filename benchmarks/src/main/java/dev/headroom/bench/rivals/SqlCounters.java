package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** What the hand-written SQL rivals share: a ledger, one transaction a request, and retries. */
abstract class SqlCounters implements Counters {
  private static final int MAX_ATTEMPTS = 20;
  private static final int MYSQL_DEADLOCK = 1213;

  final Sandbox database;
  final Shelf shelf;
  private final Orders orders;
  private final LongAdder deadlocks = new LongAdder();

  /** Spreads each item over {@code rowsPerItem} rows, whose ids are consecutive. */
  SqlCounters(Sandbox database, Shelf shelf, int rowsPerItem) throws SQLException {
    this.database = database;
    this.shelf = shelf;
    this.orders = new Orders(database, shelf);
    String idType = database.engine() == Engine.MYSQL ? "VARBINARY(255)" : "TEXT";
    database.execute(
        "CREATE TABLE counter (id INT PRIMARY KEY, quota BIGINT NOT NULL, used BIGINT NOT NULL)");
    database.execute(
        "CREATE TABLE ledger (id "
            + idType
            + " PRIMARY KEY, items VARCHAR(255) NOT NULL,"
            + " applied BOOLEAN NOT NULL)");
    database.insert(
        "counter",
        shelf.items() * rowsPerItem,
        id -> id + ", " + shelf.units() / rowsPerItem + ", 0");
  }

  /** Does the work of one transaction. {@code REFUSED} asks for another attempt. */
  abstract Answer attempt(Connection connection, String id, int[] items) throws SQLException;

  @Override
  public Answer deduct(String id, int[] items) throws SQLException {
    for (int attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      try {
        Answer answer = Jdbc.transaction(database.pool(), c -> attemptOrUndo(c, id, items));
        if (answer != Answer.REFUSED) {
          return answer;
        }
      } catch (SQLException e) {
        if (e.getErrorCode() != MYSQL_DEADLOCK) {
          throw e;
        }
        deadlocks.increment();
      }
      LockSupport.parkNanos(
          ThreadLocalRandom.current().nextLong(1_000_000L << Math.min(attempts, 6)));
    }
    return Answer.REFUSED;
  }

  private Answer attemptOrUndo(Connection connection, String id, int[] items) throws SQLException {
    Answer answer = attempt(connection, id, items);
    if (answer != Answer.APPLIED) {
      connection.rollback();
    }
    if (answer == Answer.REJECTED) {
      writeLedger(connection, id, items, false);
    }
    return answer;
  }

  /** Writes the ledger row and, in a checkout, the order. */
  final void record(Connection connection, String id, int[] items) throws SQLException {
    writeLedger(connection, id, items, true);
    orders.write(connection, id);
  }

  private static void writeLedger(Connection connection, String id, int[] items, boolean applied)
      throws SQLException {
    Jdbc.update(
        connection, "INSERT INTO ledger VALUES (?, ?, ?)", id, Arrays.toString(items), applied);
  }

  static boolean takeIfItFits(Connection connection, int row) throws SQLException {
    String sql = "UPDATE counter SET used = used + ? WHERE id = ? AND used + ? <= quota";
    return Jdbc.update(connection, sql, 1, row, 1) == 1;
  }

  @Override
  public Totals totals() throws SQLException {
    return new Totals(
        database.number("SELECT SUM(used) FROM counter"),
        OptionalLong.of(database.count("ledger")),
        orders.count());
  }

  @Override
  public long deadlocks() {
    return deadlocks.sum();
  }
}
