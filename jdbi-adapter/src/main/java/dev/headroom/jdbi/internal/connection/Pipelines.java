package dev.headroom.jdbi.internal.connection;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.jdbi.internal.dialect.Pipelining;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.WriteSet;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of Headroom's own connections that take several statements at once. They are a pool
 * apart, which callers' transactions never get, so their sessions need not be restored.
 */
public final class Pipelines implements AutoCloseable {

  private static final Logger log = LoggerFactory.getLogger(Pipelines.class);

  /** As many batches run side by side while none is stalled. */
  private static final int SIZE = 2;

  /** Short, since a batch can also run on a plain connection. */
  private static final Duration CONNECT_WAIT = Duration.ofMillis(250);

  /** After a failure to connect, batches use plain connections for so long. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final Database database;
  private final Pipelining pipelining;
  private final boolean writersMaySendSeveral;
  private final ConnectionCache connectionCache;
  private final WriteWatch watch = new WriteWatch();
  private final Semaphore free = new Semaphore(SIZE);
  private volatile long nextTry = System.nanoTime();

  private Pipelines(
      Database database, Pipelining pipelining, Duration timeout, boolean writersMaySendSeveral) {
    this.writersMaySendSeveral = writersMaySendSeveral;
    this.database = database;
    this.pipelining = pipelining;
    this.connectionCache =
        new ConnectionCache(
            database, OwnStore.idleTimeout(timeout), ConnectionCache.Terms.EXCLUSIVE);
  }

  /**
   * Takes their places from Headroom's own pool. If it cannot, it logs why and returns null.
   *
   * @param own null if Headroom borrows its connections
   */
  public static @Nullable Pipelines splitFrom(
      @Nullable HikariDataSource own,
      Supplier<? extends DataSource> newPool,
      Database database,
      Duration timeout) {
    Pipelining pipelining = database.dialect().pipelining().orElse(null);
    if (pipelining == null) {
      return none("H2, Galera and shards cannot take it in one");
    }
    if (own == null) {
      return none("Headroom borrows from your DataSource. With builder(url) it has its own pool");
    }
    String url = own.getJdbcUrl();
    Optional<String> obstacle = pipelining.obstacle(url);
    if (obstacle.isPresent()) {
      return none(obstacle.get());
    }
    if (own.getMaximumPoolSize() < 3 * SIZE) {
      return none("Headroom's pool has fewer than " + 3 * SIZE + " connections");
    }
    if (!(newPool.get() instanceof HikariDataSource pool) || pool.isRunning()) {
      return none("builderOnOwnPool's supplier gave no second pool that has yet to start");
    }
    if (url != null) {
      pool.setJdbcUrl(pipelining.url(url));
    }
    pool.setPoolName(own.getPoolName() + "-batches");
    pool.setMaximumPoolSize(SIZE);
    pool.setLeakDetectionThreshold(0);
    Connections connections = OwnPool.of(pool, timeout, CONNECT_WAIT);
    // That saves two statements on InnoDB. On PostgreSQL it would put the pool's own SET of a
    // schema
    // or a role into the first transaction, whose rollback undoes it.
    pool.setAutoCommit(!database.dialect().isInnoDb());
    String settings = url + "&" + own.getDataSourceProperties();
    Pipelines pipelines =
        new Pipelines(
            new Database(connections, database.outage(), database.dialect(), database.handles()),
            pipelining,
            timeout,
            settings.toLowerCase(Locale.ROOT).contains("allowmultiqueries=true"));
    Optional<String> failure = pipelines.trial();
    if (failure.isPresent()) {
      pipelines.close();
      return none("a trial at start-up failed: " + failure.get());
    }
    own.setMaximumPoolSize(own.getMaximumPoolSize() - SIZE);
    return pipelines;
  }

  private static @Nullable Pipelines none(String reason) {
    log.info("A batch will take several round trips, because {}", reason);
    return null;
  }

  /**
   * Returns what is wrong, if anything. A proxy, or a driver's settings, may not let several
   * statements through. And here the driver escapes values, even if the other connections bind them
   * on the server.
   */
  private Optional<String> trial() {
    try {
      BorrowedConnection borrowed = connectionCache.take();
      try (StoreTransaction tx =
          begin(borrowed, Duration.ofSeconds(1), new WriterThreads(), () -> {})) {
        database.dialect().fitTo(borrowed.db);
        tx.write(
            new WriteSet(
                List.of(),
                List.of(CounterRow.empty(new CounterId("", "no such counter", null), 0)),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of()));
        tx.commit();
      }
      return Optional.of("a wrong count did not stop the commit");
    } catch (RuntimeException e) {
      return e.getCause() instanceof StoreException why && why.kind() == StoreException.Kind.MISSED
          ? Optional.empty()
          : Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** Returns null if none of these connections is to be had now. */
  @Nullable StoreTransaction tryBegin(Duration lockWait, WriterThreads writers) {
    if (System.nanoTime() - nextTry < 0 || !free.tryAcquire()) {
      return null;
    }
    try {
      return begin(connectionCache.take(), lockWait, writers, free::release);
    } catch (RuntimeException e) {
      nextTry = System.nanoTime() + PAUSE.toNanos();
      free.release();
      log.debug("Going on with a plain connection", e);
      return null;
    }
  }

  private StoreTransaction begin(
      BorrowedConnection borrowed, Duration lockWait, WriterThreads writers, Runnable onClose) {
    Runnable release =
        () -> {
          watch.remove(borrowed.db);
          connectionCache.put(borrowed);
          onClose.run();
        };
    PipelinedTransaction tx =
        new PipelinedTransaction(
            new OwnTransaction.Parts(database, borrowed, lockWait, writers, release),
            pipelining,
            writersMaySendSeveral,
            pipelining.needsCancelling() ? () -> {} : () -> watch.remove(borrowed.db));
    borrowed.beginTransaction(lockWait, true, tx::hold);
    if (database.dialect().isInnoDb()) {
      watch.add(borrowed.db, lockWait);
    }
    return tx;
  }

  @Override
  public void close() {
    watch.close();
    connectionCache.close();
    database.connections().close();
  }
}
