package dev.headroom.jdbi.internal.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Slices;
import dev.headroom.jdbi.internal.dialect.Pipelining;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.jdbi.internal.sql.Channel;
import dev.headroom.jdbi.internal.sql.Chunks;
import dev.headroom.jdbi.internal.sql.Errors;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.WriteSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * One of Headroom's own transactions, whose write set waits for the commit and travels with it as
 * one string. So the counters stay locked for no round trip of their own.
 */
final class PipelinedTransaction extends OwnTransaction implements Channel {
  /** PostgreSQL takes 65,535 at once, and the largest statement has fewer than the rest. */
  private static final int MAX_ARGUMENTS = 30_000;

  private final Pipelining pipelining;
  private final Duration lockWait;
  private final boolean writersMaySendSeveral;
  private final Runnable beforeCommit;

  private @Nullable Sql waiting;
  private int bytes;

  /**
   * Whether a waiting statement returns a check that the client must read before the commit is
   * sent.
   */
  private boolean awaitsAnswers;

  PipelinedTransaction(
      Parts parts, Pipelining pipelining, boolean writersMaySendSeveral, Runnable beforeCommit) {
    super(parts, e -> failure(parts.borrowed(), pipelining, e));
    this.pipelining = pipelining;
    this.lockWait = parts.lockWait();
    this.writersMaySendSeveral = writersMaySendSeveral;
    this.beforeCommit = beforeCommit;
  }

  private static StoreException failure(
      BorrowedConnection borrowed, Pipelining pipelining, Exception e) {
    return Errors.sqlCause(e).filter(pipelining::isMiss).isPresent() ? missed(e) : borrowed.fail(e);
  }

  private static StoreException missed(@Nullable Exception cause) {
    return new StoreException(StoreException.Kind.MISSED, "A row was not as expected", cause);
  }

  void hold(Sql statement) {
    int more = statement.bytes();
    if (waiting != null
        && (bytes + more > Chunks.MAX_BYTES || waiting.arguments() > MAX_ARGUMENTS)) {
      run(() -> true);
    }
    waiting = waiting == null ? statement : waiting.add("; ").add(statement);
    bytes += more;
  }

  @CanIgnoreReturnValue
  private boolean holdChecked(Sql statement, boolean mayMiss) {
    hold(statement);
    awaitsAnswers |= mayMiss && !pipelining.missesQuietly();
    return true;
  }

  @Override
  protected void catchUp() {
    Sql statements = waiting;
    boolean judged = awaitsAnswers;
    waiting = null;
    bytes = 0;
    awaitsAnswers = false;
    if (statements != null && !statements.execute(db, judged)) {
      throw missed(null);
    }
  }

  @Override
  public boolean write(WriteSet writes) {
    return write(writes, this);
  }

  @Override
  public void send(Sql write) {
    hold(pipelining.bounded(write, lockWait));
  }

  @Override
  public boolean change(Sql write, int rows, boolean mayMiss) {
    return holdChecked(
        pipelining.changing(pipelining.bounded(write, lockWait), rows, mayMiss), mayMiss);
  }

  /**
   * Behind a check that only the client reads, a duplicate key must not become the server's error.
   */
  @Override
  public void insert(Table table, List<@Nullable Object[]> rows) {
    if (awaitsAnswers) {
      insertNew(table, rows);
    } else {
      send(dialect.insert(table, rows));
    }
  }

  @Override
  @CanIgnoreReturnValue
  public boolean insertNew(Table table, List<@Nullable Object[]> rows) {
    return holdChecked(
        pipelining.inserting(
            pipelining.bounded(dialect.insert(table, rows), lockWait), rows.size()),
        true);
  }

  @Override
  public boolean lockExpected(List<CounterRow> rows) {
    for (List<CounterRow> chunk : Slices.of(rows, dialect.maxKeys())) {
      holdChecked(pipelining.locking(asExpected(chunk), chunk.size(), lockWait), true);
    }
    return true;
  }

  @Override
  public boolean locksWhileTaking(int counters) {
    return counters == 1 || pipelining.updatesInKeyOrder();
  }

  @Override
  protected void checkSeveralStatements(String sql) throws SQLException {
    if (!writersMaySendSeveral) {
      pipelining.requireOneStatement(borrowed.connection, sql);
    }
  }

  @Override
  protected void sendCommit() {
    try {
      if (awaitsAnswers) {
        run(() -> true);
      }
    } catch (StoreException e) {
      throw BorrowedConnection.refused(e);
    }
    beforeCommit.run();
    waiting = waiting == null ? Sql.of("COMMIT") : waiting.add("; COMMIT");
    try {
      catchUp();
      borrowed.committed();
    } catch (JdbiException e) {
      if (Errors.sqlCause(e).filter(sql -> pipelining.stoppedShort(db, sql)).isPresent()) {
        throw BorrowedConnection.refused(failure(borrowed, pipelining, e));
      }
      // The old transaction must end before a retry can find out whether it committed.
      borrowed.discard();
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE,
          String.valueOf(borrowed.fail(e).getMessage()),
          e.getCause());
    }
  }

  @Override
  protected void sendRollback() {
    borrowed.rollBackBySql();
  }
}
