package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/** Embedded H2, for demos and tests. A statement costs no round trip, so each takes one row. */
final class H2 implements Dialect {
  private static final int DUPLICATE_KEY = 23505;
  private static final int DEADLOCK = 40001;
  private static final int LOCK_TIMEOUT = 50200;
  private static final int STATEMENT_CANCELED = 57014;
  private static final int CONCURRENT_UPDATE = 90131;

  @Override
  public String schemaFolder() {
    return "h2";
  }

  /** H2 uses an index for a list of values only in its first column. */
  @Override
  public int maxKeys() {
    return 1;
  }

  @Override
  public boolean claim(SqlConnection db, Table table, List<@Nullable Object[]> rows) {
    boolean all = true;
    for (int i = 0; i < rows.size(); i++) {
      // Once a statement of a transaction has failed, H2 makes its waiters spin, past any timeout.
      all &=
          table.find(rows.get(i)).query(db, (row, context) -> 1).isEmpty()
              && insertsUnlessRaced(db, table.insert(rows.subList(i, i + 1)));
    }
    return all;
  }

  private static boolean insertsUnlessRaced(SqlConnection db, Sql insert) {
    try {
      return insert.update(db) == 1;
    } catch (JdbiException e) {
      if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == DUPLICATE_KEY) {
        if (db.handle().getTransactionIsolationLevel().intValue()
            <= Connection.TRANSACTION_READ_COMMITTED) {
          return false;
        }
        // As in PostgreSQL: this transaction will never see the row, so it must run again.
        String message = "The row is newer than the transaction's snapshot";
        throw new UnableToExecuteStatementException(
            new SQLException(message, "40001", DEADLOCK, cause), null);
      }
      throw e;
    }
  }

  @Override
  public Sql upsert(Table table, List<@Nullable Object[]> rows) {
    return table.withRows("MERGE INTO", "KEY (" + String.join(", ", table.keys) + ") ", rows);
  }

  @Override
  public Session takeOver(SqlConnection db, Duration idleTimeout, boolean exclusive)
      throws SQLException {
    Connection connection = db.jdbc();
    int isolation = connection.getTransactionIsolation();
    long lockTimeout = lockTimeout(db);
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    return new Session() {
      @Override
      public void begin(Duration lockWait, Consumer<Sql> send) {
        setLockTimeout(db, Math.max(1, lockWait.toMillis()));
      }

      @Override
      public void restore() throws SQLException {
        setLockTimeout(db, lockTimeout);
        connection.setTransactionIsolation(isolation);
      }
    };
  }

  /** H2's default of two seconds would fail a caller that merely waits its turn. */
  @Override
  public Runnable join(SqlConnection db, Duration lockWait) {
    long lockTimeout = lockTimeout(db);
    setLockTimeout(db, Math.max(lockTimeout, lockWait.toMillis()));
    return () -> setLockTimeout(db, lockTimeout);
  }

  private static long lockTimeout(SqlConnection db) {
    return db.server().number("LOCK_TIMEOUT()");
  }

  private static void setLockTimeout(SqlConnection db, long millis) {
    Sql.of("SET LOCK_TIMEOUT " + millis).update(db);
  }

  @Override
  public String epochMicros() {
    return "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)";
  }

  @Override
  public Kind classify(SQLException e) {
    return switch (e.getErrorCode()) {
      case DEADLOCK -> Kind.ROLLED_BACK;
      case LOCK_TIMEOUT, STATEMENT_CANCELED, CONCURRENT_UPDATE -> Kind.LOCKED;
      default -> Dialect.isConnectionLost(e) ? Kind.UNAVAILABLE : Kind.OTHER;
    };
  }

  @Override
  public boolean isMissingTable(SQLException e) {
    return String.valueOf(e.getSQLState()).startsWith("42S0");
  }
}
