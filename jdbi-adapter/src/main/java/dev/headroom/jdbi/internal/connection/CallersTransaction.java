package dev.headroom.jdbi.internal.connection;

import dev.headroom.jdbi.WriterScope;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreException.Kind;
import dev.headroom.spi.StoreWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * A caller's transaction during one joined call. The call's writes are kept, or undone by a
 * savepoint, or else the whole transaction is rolled back and the caller is told so.
 *
 * <p>The savepoint is set before the first write. A full confirm of one line needs none. It first
 * replaces its request's row, and a failure of that statement leaves nothing to undo. That row's
 * lock then keeps other calls from the hold.
 */
final class CallersTransaction implements AutoCloseable {
  /** One name, so that each call's savepoint replaces the last and none needs releasing. */
  private static final String SAVEPOINT = "headroom";

  final SqlConnection db;
  private final Database database;
  private final Dialect dialect;
  private final Connection connection;
  private final WriterScope scope;
  private Runnable leave = () -> {};
  private @Nullable Savepoint savepoint;
  private boolean written;
  private boolean kept;
  private boolean lost;

  CallersTransaction(Database database, Connection connection, WriterScope scope) {
    this.scope = scope;
    this.database = database;
    this.dialect = database.dialect();
    this.connection = connection;
    this.db = database.handles().on(connection);
  }

  /** Prepares for a call that locks and writes. */
  void enter(Duration lockWait) {
    try {
      leave = dialect.join(db, lockWait);
      if (dialect.errorsAbortTransaction() || dialect.isRouted()) {
        beforeWrite();
      }
    } catch (RuntimeException e) {
      try (CallersTransaction unused = this) {
        throw e instanceof JdbiException ? fail(e) : e;
      }
    }
  }

  void beforeWrite() {
    try {
      if (savepoint == null && !written) {
        savepoint = connection.setSavepoint(SAVEPOINT);
      }
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  /** Notes a write that {@link #beforeWrite} did not precede. */
  void wrote(boolean stands) {
    written = stands;
  }

  /** Returns to the savepoint, and goes on from there. */
  void undo() {
    try {
      connection.rollback(savepoint);
    } catch (SQLException e) {
      throw lose(database.translate(e));
    }
  }

  void runWriter(StoreWriter<?> writer, List<StoreWriter.Decided> calls) {
    beforeWrite();
    WriterConnection lent = new WriterConnection(database, connection, sql -> {});
    lent.run(
        () -> {
          for (WriterScope.Run run : WriterRuns.of(Map.of(writer, calls), lent)) {
            scope.runJoined(connection, run);
          }
          return true;
        },
        this::fail);
  }

  void keep() {
    kept = true;
  }

  StoreException fail(Exception cause) {
    StoreException failure = database.translate(cause);
    if (endsTransaction(failure)) {
      return lose(failure);
    }
    // A server that only refuses writes leaves the transaction alive.
    return failure.kind() == Kind.UNAVAILABLE ? as(Kind.OTHER, failure) : failure;
  }

  private boolean endsTransaction(StoreException failure) {
    if (failure.kind() == Kind.ROLLED_BACK
        || (failure.getCause() instanceof SQLException sql && Dialect.isConnectionLost(sql))) {
      return true;
    }
    // With a savepoint, the return to it will tell.
    try {
      return savepoint == null
          && (dialect.errorsAbortTransaction()
              || (failure.kind() == Kind.LOCKED && dialect.lockTimeoutsEndTransaction(db)));
    } catch (JdbiException unknown) {
      return true;
    }
  }

  /** Makes sure that what the caller is told is true: no part of the transaction can commit. */
  private StoreException lose(StoreException failure) {
    lost = true;
    StoreException loss = as(Kind.ROLLED_BACK, failure);
    try {
      connection.rollback();
    } catch (SQLException e) {
      loss.addSuppressed(e);
    }
    return loss;
  }

  private static StoreException as(Kind kind, StoreException failure) {
    return new StoreException(kind, String.valueOf(failure.getMessage()), failure.getCause());
  }

  @Override
  public void close() {
    try (db) {
      try {
        if (!lost) {
          keepOrUndo();
        }
      } finally {
        leave.run();
      }
    } catch (SQLException | JdbiException e) {
      throw lose(database.translate(e));
    }
  }

  private void keepOrUndo() throws SQLException {
    if (savepoint == null) {
      if (written && !kept) {
        throw lose(new StoreException(Kind.OTHER, "A confirm failed half-way", null));
      }
      return;
    }
    if (!kept) {
      connection.rollback(savepoint);
    }
    // Where savepoints nest instead of replacing each other, each one costs the server.
    if (dialect.errorsAbortTransaction()) {
      connection.releaseSavepoint(savepoint);
    }
  }
}
