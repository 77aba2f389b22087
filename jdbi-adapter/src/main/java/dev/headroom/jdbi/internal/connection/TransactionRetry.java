package dev.headroom.jdbi.internal.connection;

import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.NotAppliedException;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.internal.Backoff;
import dev.headroom.jdbi.TransactionWork;
import dev.headroom.spi.StoreException.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a caller's whole transaction, and again if the database has certainly rolled it back. */
public final class TransactionRetry {
  private static final Logger log = LoggerFactory.getLogger(TransactionRetry.class);
  private static final Duration MAX_PAUSE = Duration.ofMillis(250);

  private final Database database;
  private final HeadroomListener listener;
  private final Semaphore turns;
  private final Duration timeout;

  /**
   * Creates the helper.
   *
   * @param atOnce how many transactions may run together
   * @param timeout how long one more may wait for its turn
   */
  public TransactionRetry(
      Database database, HeadroomListener listener, int atOnce, Duration timeout) {
    this.database = database;
    this.listener = listener;
    this.turns = new Semaphore(atOnce, true);
    this.timeout = timeout;
  }

  public <T extends @Nullable Object, X extends Exception> T run(
      int maxAttempts, Function<Connection, Headroom> join, TransactionWork<T, X> work) throws X {
    awaitTurn();
    try {
      return retry(maxAttempts, join, work);
    } finally {
      turns.release();
    }
  }

  private void awaitTurn() {
    try {
      if (!turns.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new NotAppliedException("Timed out waiting for a connection. Nothing was run", null);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NotAppliedException("The caller was interrupted. Nothing was run", e);
    }
  }

  private <T extends @Nullable Object, X extends Exception> T retry(
      int maxAttempts, Function<Connection, Headroom> join, TransactionWork<T, X> work) throws X {
    for (int attempt = 1; ; attempt++) {
      Transaction transaction = begin();
      try (transaction) {
        return transaction.run(join, work);
      } catch (Exception e) {
        // An unknown outcome from inside the work is never a reason to run it again.
        if (e instanceof OutcomeUnknownException
            || !(isDeadlock(e) || isDeadlock(transaction.loss))) {
          throw e;
        }
        if (attempt == maxAttempts) {
          listener.onRetriesExhausted();
          throw new TransactionRolledBackException(
              "The database rolled the transaction back " + attempt + " times",
              isDeadlock(e) ? e : transaction.loss);
        }
        listener.onRetry(HeadroomListener.RetryCause.DEADLOCK);
        Backoff.pause(attempt + 2, MAX_PAUSE);
      }
    }
  }

  private boolean isDeadlock(@Nullable Exception e) {
    return e != null && database.translate(e).kind() == Kind.ROLLED_BACK;
  }

  private Transaction begin() {
    Transaction transaction = null;
    try {
      transaction = new Transaction(database.connections().get());
      transaction.autoCommit = transaction.connection.getAutoCommit();
      transaction.connection.setAutoCommit(false);
      return transaction;
    } catch (SQLException e) {
      if (transaction != null) {
        transaction.close();
      }
      throw new NotAppliedException("Could not begin a transaction: " + e.getMessage(), e);
    }
  }

  private final class Transaction implements AutoCloseable {
    final Connection connection;
    boolean autoCommit;

    /** What ended it before its commit, whatever the work made of that. */
    @Nullable SQLException loss;

    private final WatchedConnection watched;
    private boolean committed;

    Transaction(Connection connection) {
      this.connection = connection;
      this.watched = new WatchedConnection(database, connection);
    }

    <T extends @Nullable Object, X extends Exception> T run(
        Function<Connection, Headroom> join, TransactionWork<T, X> work) throws X {
      T result;
      try {
        result = work.run(watched.connection, join.apply(watched.connection));
      } finally {
        loss = watched.loss();
      }
      if (loss != null) {
        throw rolledBack(loss);
      }
      SQLException unsent = watched.unsentRows();
      if (unsent != null) {
        throw rolledBack(unsent);
      }
      try {
        connection.commit();
      } catch (SQLException e) {
        watched.failed(e);
        throw database.dialect().refusedCommit(e)
            ? rolledBack(e)
            : new OutcomeUnknownException(
                "The commit got no answer, and may have happened: " + e.getMessage(), e);
      }
      committed = true;
      return result;
    }

    private RuntimeException rolledBack(SQLException cause) {
      return new TransactionRolledBackException(
          "The transaction was rolled back: " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
      SQLException trouble = watched.trouble();
      if (trouble != null && database.mustReplaceAfter(trouble)) {
        database.connections().destroy(connection, database.dialect().refusesWrites(trouble));
      } else if (!giveBack()) {
        database.connections().destroy(connection, false);
      }
      watched.end.ended(committed);
    }

    private boolean giveBack() {
      try {
        if (!committed) {
          connection.rollback();
        }
        connection.setAutoCommit(autoCommit);
        connection.close();
        return true;
      } catch (SQLException e) {
        log.debug("Could not restore a connection", e);
        return false;
      }
    }
  }
}
