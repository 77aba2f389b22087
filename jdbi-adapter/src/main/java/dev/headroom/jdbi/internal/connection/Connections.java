package dev.headroom.jdbi.internal.connection;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import com.zaxxer.hikari.pool.ProxyConnection;
import dev.headroom.internal.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets connections that belong to no one's transaction, and so may be committed or rolled back. */
public final class Connections implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Connections.class);
  private static final int OPENERS = 4;

  /**
   * HikariCP says why it cannot connect only when a wait for it ends, so a long wait is made of
   * short ones.
   */
  private static final Duration MAX_SHORT_WAIT = Duration.ofSeconds(1);

  final Outage outage;
  private final DataSource source;
  private final @Nullable Duration ownWait;
  private final long shortWait;
  private volatile boolean reportsOutages;
  private final AtomicInteger waiting = new AtomicInteger();

  /** The only threads that never run a user's code, and so are in no transaction. */
  private final ExecutorService opener = Threads.pool("connect", OPENERS);

  /** Borrows from a pool that is not Headroom's to close. */
  public Connections(DataSource source, Duration timeout) {
    this(source, timeout, null);
  }

  /**
   * Borrows from the source.
   *
   * @param ownWait if the source is a pool of Headroom's own, how long to wait for it
   */
  Connections(DataSource source, Duration timeout, @Nullable Duration ownWait) {
    this.source = source;
    this.ownWait = ownWait;
    this.outage = new Outage(timeout);
    this.shortWait = Math.max(1, Math.min(MAX_SHORT_WAIT.toMillis(), timeout.toMillis() / 4));
  }

  Connection get() throws SQLException {
    waiting.incrementAndGet();
    try {
      Connection connection = borrow();
      if (ownWait != null || isInAutoCommit(connection)) {
        return connection;
      }
      // A transaction-aware DataSource hands a thread the connection of its open transaction.
      connection.close();
      return getOnAnotherThread();
    } finally {
      waiting.decrementAndGet();
    }
  }

  private Connection borrow() throws SQLException {
    // A user's subclass may have more to do in getConnection().
    if (source instanceof HikariDataSource hikari
        && (ownWait != null || source.getClass() == HikariDataSource.class)
        && !hikari.isClosed()
        && hikari.getHikariPoolMXBean() instanceof HikariPool pool) {
      return borrow(pool, ownWait != null ? ownWait.toMillis() : hikari.getConnectionTimeout());
    }
    try {
      return source.getConnection();
    } catch (SQLException e) {
      throw explained(e);
    }
  }

  private Connection borrow(HikariPool pool, long millis) throws SQLException {
    long started = System.nanoTime();
    for (long left = millis; ; ) {
      try {
        return pool.getConnection(Math.min(left, shortWait));
      } catch (SQLTransientConnectionException e) {
        SQLException why = explained(e);
        left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
        if (left <= 0) {
          throw e.getCause() != null
              ? why
              : new SQLTransientConnectionException(
                  "None of the pool's became free within " + millis + " ms", e);
        }
      }
    }
  }

  /** Returns the driver's own error, which a pool puts behind its timeout. */
  private SQLException explained(SQLException e) {
    SQLException why =
        e instanceof SQLTransientConnectionException && e.getCause() instanceof SQLException cause
            ? cause
            : e;
    // Without a state it is the pool's own: exhausted, closed or interrupted.
    if (why.getSQLState() != null && reportsOutages) {
      outage.failed("Cannot connect to the database", why);
    }
    return why;
  }

  /** From now on a failure to connect is an outage. Until now it has been start-up's to report. */
  void watchForOutages() {
    reportsOutages = true;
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
      Connection connection = borrow();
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

  /**
   * Ends the session, and makes its pool open another.
   *
   * @param responsive whether the server still answers. It logs a session that ends without goodbye
   */
  void destroy(Connection connection, boolean responsive) {
    try (connection) {
      // Abort the driver's own connection, since c3p0 never replaces one that it sees aborted. It
      // is found through a statement, since wrappers around the pool unwrap to themselves.
      Connection physical;
      try (Statement statement = connection.createStatement()) {
        physical = statement.getConnection().unwrap(Connection.class);
      }
      if (responsive) {
        physical.close();
      } else {
        physical.abort(Runnable::run);
      }
      if (source instanceof HikariDataSource pool && connection instanceof ProxyConnection) {
        pool.evictConnection(connection);
        return;
      }
      // Other pools learn that a connection is dead only from a statement that fails on it.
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
    if (ownWait != null && source instanceof HikariDataSource pool) {
      pool.close();
    }
  }
}
