package dev.headroom.jdbi.internal.connection;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.sql.SqlReader;
import dev.headroom.jdbi.internal.sql.SqlTransaction;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.Key;
import dev.headroom.spi.RequestRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreException.Kind;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/** The store on a caller's transaction. Its own transactions are savepoints. */
public final class JoinedStore implements CounterStore {
  /** One name, so that each call's savepoint replaces the last and none needs releasing. */
  private static final String SAVEPOINT = "headroom";

  private final Database database;
  private final Dialect dialect;
  private final Connection connection;

  /** Whether the last failure took the caller's whole transaction with it. */
  private boolean lost;

  public JoinedStore(Database database, Connection connection) {
    this.database = database;
    this.dialect = database.dialect();
    this.connection = connection;
  }

  /** In autocommit, each statement would commit alone, and a failure would leave half a request. */
  public void requireTransaction() {
    try {
      if (connection.getAutoCommit()) {
        throw new IllegalStateException(
            "The connection is in autocommit, so there is no transaction to join. Begin one, or"
                + " call Headroom without in(...)");
      }
    } catch (SQLException e) {
      throw new IllegalStateException("The connection cannot be used: " + e.getMessage(), e);
    }
  }

  @Override
  public StoreTransaction begin(String tenant, Duration patience) {
    requireTransaction();
    lost = false;
    try {
      Handle handle = database.handles().on(connection);
      Runnable leave = dialect.join(handle, patience);
      try {
        return new Joined(handle, tenant, patience, connection.setSavepoint(SAVEPOINT), leave);
      } catch (SQLException e) {
        leave.run();
        throw e;
      }
    } catch (SQLException | JdbiException e) {
      throw failWithoutSavepoint(e);
    }
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    try (Handle handle = database.handles().on(connection)) {
      return reads.apply(new SqlReader(handle, dialect, this::failWithoutSavepoint));
    } catch (JdbiException e) {
      throw failWithoutSavepoint(e);
    }
  }

  private StoreException failWithoutSavepoint(Exception cause) {
    return dialect.errorsAbortTransaction() ? lose(database.translate(cause)) : fail(cause);
  }

  private StoreException fail(Exception cause) {
    StoreException failure = database.translate(cause);
    if (failure.kind() == Kind.ROLLED_BACK) {
      return lose(failure);
    }
    if (failure.kind() != Kind.UNAVAILABLE) {
      return failure;
    }
    // A server that only refuses writes leaves the transaction alive.
    return failure.getCause() instanceof SQLException sql && Dialect.isConnectionLost(sql)
        ? lose(failure)
        : new StoreException(Kind.OTHER, String.valueOf(failure.getMessage()), failure.getCause());
  }

  /** Makes sure that what the caller is told is true: no part of the transaction can commit. */
  private StoreException lose(StoreException failure) {
    lost = true;
    StoreException loss =
        new StoreException(
            Kind.ROLLED_BACK, String.valueOf(failure.getMessage()), failure.getCause());
    if (!dialect.errorsAbortTransaction()) {
      try {
        connection.rollback();
      } catch (SQLException e) {
        loss.addSuppressed(e);
      }
    }
    return loss;
  }

  private final class Joined extends SqlTransaction {
    private final Handle handle;
    private final Savepoint savepoint;
    private final Runnable leave;
    private boolean kept;

    Joined(Handle handle, String tenant, Duration patience, Savepoint savepoint, Runnable leave) {
      super(handle, JoinedStore.this.dialect, tenant, patience, JoinedStore.this::fail);
      this.handle = handle;
      this.savepoint = savepoint;
      this.leave = leave;
    }

    @Override
    public List<RequestRow> lockRequests(List<Key> ids) {
      List<RequestRow> rows = super.lockRequests(ids);
      if (JoinedStore.this.dialect.locksAreLocal()) {
        Certification.touchRequests(this, ids, rows);
      }
      return rows;
    }

    @Override
    public List<CounterRow> lockCounters(List<Key> keys) {
      List<CounterRow> rows = super.lockCounters(keys);
      if (JoinedStore.this.dialect.locksAreLocal()) {
        Certification.touchCounters(this, rows);
      }
      return rows;
    }

    @Override
    public void commit() {
      kept = true;
    }

    @Override
    public void close() {
      try (handle) {
        try {
          endSavepoint();
        } finally {
          leave.run();
        }
      } catch (SQLException | JdbiException e) {
        throw lose(database.translate(e));
      }
    }

    private void endSavepoint() throws SQLException {
      if (!lost && !kept) {
        connection.rollback(savepoint);
      }
      // Where savepoints nest instead of replacing each other, each one costs the server.
      if (!lost && JoinedStore.this.dialect.errorsAbortTransaction()) {
        connection.releaseSavepoint(savepoint);
      }
    }
  }
}
