package dev.headroom.jdbi.internal.connection;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.jdbi.internal.sql.SqlTransaction;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreException.Kind;
import dev.headroom.spi.StoreWriter;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of Headroom's own transactions, on a connection that it has borrowed. */
class OwnTransaction extends SqlTransaction {
  /**
   * What a transaction runs on.
   *
   * @param release gives the connection back
   */
  record Parts(
      Database database,
      BorrowedConnection borrowed,
      Duration lockWait,
      WriterThreads writers,
      Runnable release) {}

  private static final String SAVEPOINT = "headroom_rows";

  protected final BorrowedConnection borrowed;
  private final Parts parts;

  /** Whether the commit has succeeded, or may have. */
  private boolean ended;

  /** Set while no writer's rows have been kept since, so that the next run can use it too. */
  private @Nullable Savepoint savepoint;

  OwnTransaction(Parts parts, Function<Exception, StoreException> onFailure) {
    super(parts.borrowed.db, parts.database.dialect(), parts.lockWait, onFailure);
    this.parts = parts;
    this.borrowed = parts.borrowed;
  }

  @Override
  public void runWriters(
      Map<StoreWriter<?>, List<StoreWriter.Decided>> calls, Duration limit, boolean undoable) {
    run(() -> true);
    try {
      if (undoable && savepoint == null) {
        savepoint = borrowed.connection.setSavepoint(SAVEPOINT);
      }
    } catch (SQLException e) {
      throw lost(e);
    }
    try {
      WriterConnection loan =
          new WriterConnection(parts.database, borrowed.connection, this::checkSeveralStatements);
      parts.writers.run(calls, loan, borrowed, limit);
    } catch (StoreException e) {
      if (undoable && (e.kind() == Kind.OTHER || e.kind() == Kind.LOCKED)) {
        undo(e);
      }
      throw e;
    }
    savepoint = null;
  }

  private void undo(StoreException why) {
    try {
      if (!borrowed.isBroken()) {
        borrowed.connection.rollback(savepoint);
        return;
      }
    } catch (SQLException e) {
      why.addSuppressed(e);
    }
    throw lost(requireNonNullElse(why.getCause(), why));
  }

  /** Without its savepoint the transaction cannot go on, whatever the error is called. */
  private StoreException lost(Throwable why) {
    borrowed.discard();
    return new StoreException(Kind.UNAVAILABLE, String.valueOf(why.getMessage()), why);
  }

  /** Is told of a writer's SQL that has more after a semicolon. */
  protected void checkSeveralStatements(String sql) throws SQLException {}

  @Override
  public final void commit() {
    try {
      sendCommit();
    } catch (StoreException e) {
      ended = borrowed.isBroken() && e.kind() != Kind.REFUSED;
      throw e;
    }
    ended = true;
  }

  protected void sendCommit() {
    borrowed.commit();
  }

  protected void sendRollback() {
    borrowed.rollBack();
  }

  @Override
  public final void close() {
    if (!ended) {
      ended = true;
      sendRollback();
    }
    parts.release.run();
  }
}
