package dev.headroom.jdbi.internal.connection;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Pipelining;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.jdbi.internal.sql.Errors;
import dev.headroom.jdbi.internal.sql.SqlTransaction;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.StoreException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/**
 * One of Headroom's own transactions, whose writes wait for its next read or its commit and then
 * travel together.
 */
final class PipelinedTransaction extends SqlTransaction {

  /** PostgreSQL takes 65,535 at once, and the largest statement has fewer than the rest. */
  private static final int MAX_ARGUMENTS = 30_000;

  private final Lease lease;
  private final Pipelining pipelining;
  private final Duration lockWait;
  private final Function<Exception, StoreException> onFailure;
  private final Runnable release;
  private final int maxKeys;

  /** Counters that must be locked before any other statement. */
  private List<CounterRow> expected = List.of();

  private @Nullable Sql waiting;
  private int bytes;
  private boolean committed;

  PipelinedTransaction(
      Lease lease,
      Dialect dialect,
      Pipelining pipelining,
      Duration lockWait,
      Function<Exception, StoreException> onFailure,
      Runnable release) {
    super(lease.db, dialect, lockWait, onFailure);
    this.onFailure = onFailure;
    this.lease = lease;
    this.pipelining = pipelining;
    this.lockWait = lockWait;
    this.maxKeys = dialect.maxKeys();
    this.release = release;
  }

  @Override
  public boolean isPipelined() {
    return true;
  }

  void hold(Sql statement) {
    lockExpected();
    int more = statement.bytes();
    if (waiting != null && (bytes + more > MAX_BYTES || waiting.arguments() > MAX_ARGUMENTS)) {
      run(() -> true);
    }
    waiting = waiting == null ? statement : waiting.add("; ").add(statement);
    bytes += more;
  }

  @Override
  protected void catchUp() {
    lockExpected();
    Sql statements = waiting;
    waiting = null;
    bytes = 0;
    if (statements != null) {
      statements.execute(db);
    }
  }

  @Override
  protected void send(Sql write) {
    hold(pipelining.bounded(write, lockWait));
  }

  @Override
  @CanIgnoreReturnValue
  protected int change(Sql write, int rows) {
    hold(pipelining.changing(pipelining.bounded(write, lockWait), rows));
    return rows;
  }

  @Override
  protected boolean insertAbsent(Table table, List<@Nullable Object[]> rows) {
    send(pipelining.inserting(table.insert(rows), rows.size()));
    return true;
  }

  @Override
  public void expectCounters(List<CounterRow> rows) {
    expected = rows;
  }

  /**
   * If the UPDATE comes next and takes from every one, it can lock and check them in the same pass.
   */
  @Override
  public int take(SortedMap<CounterId, BigDecimal> amounts, Map<CounterId, String> details) {
    if (!pipelining.updatesInKeyOrder() || amounts.size() != expected.size()) {
      return super.take(amounts, details);
    }
    withExpected(rows -> change(takingFrom(rows, amounts, details), rows.size()));
    return amounts.size();
  }

  private void lockExpected() {
    withExpected(rows -> hold(pipelining.locking(asExpected(rows), rows.size(), lockWait)));
  }

  private void withExpected(Consumer<List<CounterRow>> chunk) {
    List<CounterRow> rows = expected;
    expected = List.of();
    for (int from = 0; from < rows.size(); from += maxKeys) {
      chunk.accept(rows.subList(from, Math.min(rows.size(), from + maxKeys)));
    }
  }

  @Override
  public void commit() {
    lockExpected();
    waiting = waiting == null ? Sql.of("COMMIT") : waiting.add("; COMMIT");
    try {
      catchUp();
      committed = true;
      lease.committed();
    } catch (JdbiException e) {
      if (Errors.sqlCause(e).filter(sql -> pipelining.stoppedShort(db, sql)).isPresent()) {
        throw Lease.refused(onFailure.apply(e));
      }
      // The old transaction must end before its fate can be learnt.
      lease.discard();
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE,
          String.valueOf(lease.fail(e).getMessage()),
          e.getCause());
    }
  }

  @Override
  public void close() {
    if (!committed) {
      lease.rollBackBySql();
    }
    release.run();
  }
}
