package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** What the hand-written SQL rivals share: one transaction a request, and retries. */
abstract class Transactions implements Counters {
  private static final int MAX_ATTEMPTS = 20;

  final Sandbox database;
  private final LongAdder deadlocks = new LongAdder();

  Transactions(Sandbox database) {
    this.database = database;
  }

  /** Does the work of one transaction. {@code REFUSED} asks for another attempt. */
  abstract Answer attempt(Connection connection, String id, int[] items) throws SQLException;

  /** Keeps the verdict for a repeat of the id, after the attempt was rolled back. */
  abstract void recordRejection(Connection connection, String id, int[] items) throws SQLException;

  @Override
  public final Answer deduct(String id, int[] items) throws SQLException {
    for (int attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      try (Connection connection = database.pool().getConnection()) {
        Answer answer = commitOrUndo(connection, id, items);
        if (answer != Answer.REFUSED) {
          return answer;
        }
      } catch (SQLException e) {
        if (!database.engine().isDeadlock(e)) {
          throw e;
        }
        deadlocks.increment();
      }
      LockSupport.parkNanos(
          ThreadLocalRandom.current().nextLong(1_000_000L << Math.min(attempts, 6)));
    }
    return Answer.REFUSED;
  }

  private Answer commitOrUndo(Connection connection, String id, int[] items) throws SQLException {
    Answer answer = attempt(connection, id, items);
    if (answer != Answer.APPLIED) {
      connection.rollback();
    }
    if (answer == Answer.REJECTED) {
      recordRejection(connection, id, items);
    }
    if (answer != Answer.REFUSED) {
      connection.commit();
    }
    return answer;
  }

  @Override
  public final Sandbox database() {
    return database;
  }

  @Override
  public final long deadlocks() {
    return deadlocks.sum();
  }
}
