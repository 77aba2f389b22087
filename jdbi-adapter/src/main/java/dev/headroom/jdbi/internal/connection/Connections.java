package dev.headroom.jdbi.internal.connection;

import dev.headroom.internal.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets connections that belong to no one's transaction, and so may be committed or rolled back. */
public final class Connections implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Connections.class);
  private static final int OPENERS = 4;

  interface Pool {
    Connection borrow() throws SQLException;
  }

  private final Pool pool;
  private final Runnable closePool;
  private final AtomicInteger waiting = new AtomicInteger();

  /** The only threads that never run a user's code, and so are in no transaction. */
  private final ExecutorService opener = Threads.pool("connect", OPENERS);

  /** Borrows from a pool that is not Headroom's to close. */
  public Connections(DataSource dataSource) {
    this(dataSource::getConnection, () -> {});
  }

  Connections(Pool pool, Runnable closePool) {
    this.pool = pool;
    this.closePool = closePool;
  }

  Connection get() throws SQLException {
    waiting.incrementAndGet();
    try {
      Connection connection = pool.borrow();
      if (isInAutoCommit(connection)) {
        return connection;
      }
      // A transaction-aware DataSource hands a thread the connection of its open transaction.
      connection.close();
      return getOnAnotherThread();
    } finally {
      waiting.decrementAndGet();
    }
  }

  private Connection getOnAnotherThread() throws SQLException {
    CompletableFuture<Connection> opened = new CompletableFuture<>();
    try {
      opener.execute(() -> open(opened));
      return opened.get();
    } catch (ExecutionException | RejectedExecutionException e) {
      throw e.getCause() instanceof SQLException sql ? sql : new SQLException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      if (!opened.cancel(false) && !opened.isCompletedExceptionally()) {
        return opened.join();
      }
      throw new SQLException("Interrupted while waiting for a connection", e);
    }
  }

  private void open(CompletableFuture<Connection> opened) {
    try {
      Connection connection = pool.borrow();
      // Such a DataSource chooses the real connection at the first use, so that must be here too.
      isInAutoCommit(connection);
      if (!opened.complete(connection)) {
        connection.close();
      }
    } catch (Throwable e) {
      opened.completeExceptionally(e);
    }
  }

  private static boolean isInAutoCommit(Connection connection) throws SQLException {
    try {
      return connection.getAutoCommit();
    } catch (SQLException e) {
      try (connection) {
        throw e;
      }
    }
  }

  /** Ends the session, and makes its pool open another. */
  static void destroy(Connection connection) {
    try (connection) {
      // The driver's own connection: c3p0 loses for good the place of one that it sees aborted.
      // The statement leads past wrappers round the pool, which unwrap to themselves.
      Connection physical;
      try (Statement statement = connection.createStatement()) {
        physical = statement.getConnection().unwrap(Connection.class);
      }
      physical.abort(Runnable::run);
      // A pool learns that a connection is dead only from a statement that fails on it.
      try (Statement statement = connection.createStatement()) {
        statement.execute("SELECT 1");
      }
    } catch (SQLException | RuntimeException e) {
      log.debug("Gave up a broken connection", e);
    }
  }

  /** Returns whether some call is waiting for the pool right now. */
  boolean areWanted() {
    return waiting.get() > 0;
  }

  @Override
  public void close() {
    opener.shutdown();
    closePool.run();
  }
}
