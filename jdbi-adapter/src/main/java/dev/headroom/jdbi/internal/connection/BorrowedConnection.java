package dev.headroom.jdbi.internal.connection;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.spi.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A borrowed connection. It goes back exactly as it came, or is destroyed. */
final class BorrowedConnection {
  private static final Logger log = LoggerFactory.getLogger(BorrowedConnection.class);

  final Connection connection;
  final SqlConnection db;
  final long takenNanos = System.nanoTime();
  long idleSinceNanos;

  private final Database database;
  private final Duration idleTimeout;
  private final boolean autoCommit;
  private final int networkTimeout;
  private Dialect.@Nullable Session session;
  private boolean broken;

  /** Whether its only fault is that it cannot write. */
  private boolean responsive;

  private BorrowedConnection(Database database, Connection connection, Duration idleTimeout)
      throws SQLException {
    this.database = database;
    this.connection = connection;
    this.idleTimeout = idleTimeout;
    autoCommit = connection.getAutoCommit();
    networkTimeout = database.dialect().isRouted() ? 0 : connection.getNetworkTimeout();
    db = database.handles().on(connection);
  }

  /**
   * Borrows a connection.
   *
   * @param idleTimeout how long the client or the server waits for the other before it gives the
   *     connection up
   */
  static BorrowedConnection take(Database database, Duration idleTimeout) {
    Connection connection = null;
    try {
      connection = database.connections().get();
      return new BorrowedConnection(database, connection, idleTimeout);
    } catch (SQLException | RuntimeException e) {
      if (connection != null) {
        database.connections().destroy(connection, false);
      }
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE, "No connection: " + e.getMessage(), e);
    }
  }

  void beginReading() {
    try {
      // A read waits for no lock, but may be large.
      expectAnswersWithin(idleTimeout.multipliedBy(3));
    } catch (SQLException e) {
      throw fail(e);
    }
  }

  /**
   * If it throws, the connection has been given back.
   *
   * @param exclusive whether only Headroom's own transactions use the connection
   */
  void beginTransaction(Duration lockWait, boolean exclusive, Consumer<Sql> send) {
    try {
      expectAnswersWithin(idleTimeout.plus(lockWait));
      if (session == null) {
        session = database.dialect().takeOver(db, idleTimeout, exclusive);
        connection.setAutoCommit(false);
      }
      session.begin(lockWait, send);
    } catch (SQLException | RuntimeException e) {
      StoreException failure = fail(e);
      broken = true;
      giveBack();
      throw failure;
    }
  }

  private void expectAnswersWithin(Duration time) throws SQLException {
    try {
      if (!database.dialect().isRouted()) {
        connection.setNetworkTimeout(Runnable::run, (int) time.toMillis());
      }
    } catch (SQLException e) {
      // MariaDB's driver reports a closed socket here as a syntax error.
      throw new SQLNonTransientConnectionException(e.getMessage(), e);
    }
  }

  void commit() {
    try {
      connection.commit();
      committed();
    } catch (SQLException e) {
      StoreException failure = fail(e);
      if (failure.kind() != StoreException.Kind.ROLLED_BACK
          && database.dialect().refusedCommit(e)) {
        throw refused(failure);
      }
      // The old transaction must end before a retry can find out whether it committed.
      broken |= failure.kind() != StoreException.Kind.ROLLED_BACK;
      throw failure;
    }
  }

  void committed() {
    database.outage().end();
  }

  static StoreException refused(StoreException why) {
    return new StoreException(StoreException.Kind.REFUSED, String.valueOf(why.getMessage()), why);
  }

  void rollBack() {
    rollBack(connection::rollback);
  }

  /**
   * An error after a string's first statement makes Connector/J forget that a transaction is open.
   * With {@code useLocalTransactionState} it would send no rollback.
   */
  void rollBackBySql() {
    rollBack(() -> Sql.of("ROLLBACK").update(db));
  }

  private interface Rollback {
    void send() throws SQLException;
  }

  private void rollBack(Rollback rollback) {
    try {
      if (!broken && !connection.getAutoCommit()) {
        rollback.send();
      }
    } catch (SQLException | RuntimeException e) {
      log.debug("Could not roll back", e);
      broken = true;
    }
  }

  StoreException fail(Exception cause) {
    StoreException failure = database.translate(cause);
    if (failure.kind() == StoreException.Kind.UNAVAILABLE
        && failure.getCause() instanceof SQLException sql
        && !broken) {
      broken = database.mustReplaceAfter(sql);
      responsive = broken && database.dialect().refusesWrites(sql);
    }
    return failure;
  }

  /** As {@link #fail}, but an error that a writer has caused is not counted as an outage. */
  StoreException failInWriter(Exception cause) {
    StoreException failure = database.translate(cause);
    broken |= failure.kind() == StoreException.Kind.UNAVAILABLE;
    return failure;
  }

  /** Sees that nobody gets the connection again. */
  void discard() {
    broken = true;
  }

  boolean isBroken() {
    return broken;
  }

  void giveBack() {
    try {
      if (!broken) {
        restoreAndClose();
        return;
      }
    } catch (SQLException | RuntimeException e) {
      log.debug("Could not restore a connection", e);
    }
    database.connections().destroy(connection, responsive);
  }

  private void restoreAndClose() throws SQLException {
    if (session != null) {
      session.restore();
      connection.setAutoCommit(autoCommit);
    }
    db.close();
    expectAnswersWithin(Duration.ofMillis(networkTimeout));
    connection.close();
  }
}
