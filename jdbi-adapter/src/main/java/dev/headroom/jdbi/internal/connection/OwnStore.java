package dev.headroom.jdbi.internal.connection;

import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.WriterScope;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.migration.OldRows;
import dev.headroom.jdbi.internal.sql.SqlReader;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The store on Headroom's own transactions. */
public final class OwnStore implements CounterStore {
  private static final Duration MIN_IDLE_TIMEOUT = Duration.ofSeconds(2);

  private final Database database;
  private final ConnectionCache connectionCache;
  private final @Nullable Pipelines pipelines;
  private final WriteWatch watch = new WriteWatch();
  private volatile Runnable closeOthers = () -> {};
  private final WriterThreads writers = new WriterThreads();

  /**
   * Creates the store.
   *
   * @param timeout a call's timeout; a connection that stops answering is given up in time to try
   *     another
   */
  public OwnStore(Database database, @Nullable Pipelines pipelines, Duration timeout) {
    this.database = database;
    this.pipelines = pipelines;
    this.connectionCache =
        new ConnectionCache(database, idleTimeout(timeout), ConnectionCache.Terms.SHARED);
  }

  static Duration idleTimeout(Duration timeout) {
    Duration third = timeout.dividedBy(3);
    return third.compareTo(MIN_IDLE_TIMEOUT) > 0 ? third : MIN_IDLE_TIMEOUT;
  }

  /** Sets what else uses its connections, and so must be closed before those are. */
  public void alsoClose(Runnable closeOthers) {
    this.closeOthers = closeOthers;
  }

  public void runWritersIn(WriterScope scope) {
    writers.runIn(scope);
  }

  WriterScope scope() {
    return writers.scope();
  }

  @Override
  public StoreTransaction begin(Duration lockWait) {
    database.outage().failDuringPause();
    StoreTransaction pipelined = pipelines == null ? null : pipelines.tryBegin(lockWait, writers);
    if (pipelined != null) {
      return pipelined;
    }
    BorrowedConnection borrowed = connectionCache.take();
    borrowed.beginTransaction(lockWait, false, statement -> statement.update(borrowed.db));
    if (database.dialect().isInnoDb()) {
      watch.add(borrowed.db, lockWait);
    }
    Runnable release =
        () -> {
          watch.remove(borrowed.db);
          connectionCache.put(borrowed);
        };
    return new OwnTransaction(
        new OwnTransaction.Parts(database, borrowed, lockWait, writers, release), borrowed::fail);
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    BorrowedConnection borrowed = connectionCache.fresh();
    try {
      borrowed.beginReading();
      return reads.apply(new SqlReader(borrowed.db, database.dialect(), borrowed::fail));
    } finally {
      borrowed.rollBack();
      borrowed.giveBack();
    }
  }

  @Override
  public Optional<StoreException> outage() {
    return database.outage().cause();
  }

  @Override
  public boolean isSharded() {
    return database.dialect().isRouted();
  }

  @Override
  public long forgetElsewhere(String tenant, @Nullable Set<CounterId> series) {
    return inOldTables(tenant, rows -> series == null ? rows.forgetAll() : rows.forget(series));
  }

  private interface Erasing {
    long in(OldRows rows) throws SQLException;
  }

  /** Erases from the tables of format 1, for which ShardingSphere has no routing rule. */
  private long inOldTables(String tenant, Erasing erasing) {
    if (isSharded()) {
      return 0;
    }
    try (Connection connection = database.connections().get()) {
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(true);
      try (SqlConnection db = database.handles().on(connection)) {
        Dialect dialect = database.dialect();
        return erasing.in(
            new OldRows(
                connection,
                table -> dialect.mayHave(db, table),
                dialect::isMissingOrHiddenTable,
                tenant));
      } finally {
        connection.setAutoCommit(autoCommit);
      }
    } catch (SQLException | JdbiException e) {
      throw new NotAppliedException(
          "Could not erase from the headroom_v1 tables: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    closeOthers.run();
    if (pipelines != null) {
      pipelines.close();
    }
    writers.close();
    watch.close();
    connectionCache.close();
    database.connections().close();
  }
}
