package dev.headroom.jdbi.internal.connection;

import dev.headroom.internal.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** Gets connections that belong to no one's transaction, and so may be committed or rolled back. */
public final class Connections implements AutoCloseable {
  private static final int OPENERS = 4;

  private final DataSource dataSource;
  private final AtomicInteger waiting = new AtomicInteger();
  private final ExecutorService opener = Threads.pool("connect", OPENERS);

  public Connections(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  Connection get() throws SQLException {
    waiting.incrementAndGet();
    try {
      Connection connection = dataSource.getConnection();
      if (Threads.isOwn(Thread.currentThread()) || isInAutoCommit(connection)) {
        return connection;
      }
      // A transaction-aware DataSource hands a thread the connection of its open transaction.
      connection.close();
      return CompletableFuture.supplyAsync(this::getAndBind, opener).join();
    } catch (CompletionException | RejectedExecutionException e) {
      throw e.getCause() instanceof SQLException sql ? sql : new SQLException(e);
    } finally {
      waiting.decrementAndGet();
    }
  }

  private Connection getAndBind() {
    try {
      Connection connection = dataSource.getConnection();
      // Such a DataSource chooses the real connection at the first use, so that must be here too.
      isInAutoCommit(connection);
      return connection;
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }

  private static boolean isInAutoCommit(Connection connection) throws SQLException {
    try {
      return connection.getAutoCommit();
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Returns whether some call is waiting for the pool right now. */
  boolean areWanted() {
    return waiting.get() > 0;
  }

  @Override
  public void close() {
    opener.shutdown();
  }
}
