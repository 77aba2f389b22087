package dev.headroom.jdbi.internal.connection;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.jdbi.internal.dialect.Pipelining;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The part of Headroom's own connections that take several statements at once. They are a pool
 * apart, so that no SQL of a user's can reach them.
 */
public final class Pipelines implements AutoCloseable {

  private static final Logger log = LoggerFactory.getLogger(Pipelines.class);

  /** As many batches run side by side while none is stalled. */
  private static final int SIZE = 2;

  /** There are other connections to go on with. */
  private static final Duration CONNECT_WAIT = Duration.ofMillis(250);

  /** So that not every batch waits for that long, while the server takes no more connections. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final Database database;
  private final Pipelining pipelining;
  private final Leases leases;
  private final WriteWatch watch = new WriteWatch();
  private final Semaphore free = new Semaphore(SIZE);
  private volatile long nextTry = System.nanoTime();

  private Pipelines(Database database, Pipelining pipelining, Duration timeout) {
    this.database = database;
    this.pipelining = pipelining;
    this.leases = new Leases(database, OwnStore.silence(timeout), Leases.Terms.EXCLUSIVE);
  }

  /**
   * Takes their places from Headroom's own pool, if it can spare them and the database can use
   * them.
   */
  public static @Nullable Pipelines splitFrom(
      HikariDataSource own,
      Supplier<? extends DataSource> newPool,
      Database database,
      Duration timeout) {
    Pipelining pipelining = database.dialect().pipelining().orElse(null);
    String url =
        pipelining == null || own.getJdbcUrl() == null
            ? null
            : pipelining.url(own.getJdbcUrl()).orElse(null);
    if (pipelining == null
        || url == null
        || own.getMaximumPoolSize() < 3 * SIZE
        || !(newPool.get() instanceof HikariDataSource pool)
        || pool.isRunning()) {
      return null;
    }
    pool.setJdbcUrl(url);
    pool.setPoolName(own.getPoolName() + "-batches");
    pool.setMaximumPoolSize(SIZE);
    pool.setLeakDetectionThreshold(0);
    Pipelines pipelines =
        new Pipelines(
            new Database(
                OwnPool.of(pool, timeout, CONNECT_WAIT), database.dialect(), database.handles()),
            pipelining,
            timeout);
    if (!pipelines.stopAtAWrongCount()) {
      pipelines.close();
      return null;
    }
    own.setMaximumPoolSize(own.getMaximumPoolSize() - SIZE);
    return pipelines;
  }

  /**
   * A proxy, or a driver's settings, may not let several statements through. And here the driver
   * escapes values, even if the other connections bind them on the server.
   */
  private boolean stopAtAWrongCount() {
    try {
      Lease lease = leases.take();
      try (StoreTransaction tx = begin(lease, Duration.ofSeconds(1), () -> {})) {
        database.dialect().fitTo(lease.db);
        tx.take(
            new TreeMap<>(Map.of(new CounterId("", "no such counter", null), BigDecimal.ONE)),
            Map.of());
        tx.commit();
      }
    } catch (RuntimeException e) {
      if (e.getCause() instanceof StoreException why && why.kind() == StoreException.Kind.MISSED) {
        return true;
      }
      log.info("A batch will take several round trips: {}", e.getMessage());
    }
    return false;
  }

  /** Returns null if none of these connections is to be had now. */
  @Nullable StoreTransaction tryBegin(Duration lockWait) {
    if (System.nanoTime() - nextTry < 0 || !free.tryAcquire()) {
      return null;
    }
    try {
      return begin(leases.take(), lockWait, free::release);
    } catch (RuntimeException e) {
      nextTry = System.nanoTime() + PAUSE.toNanos();
      free.release();
      log.debug("Going on with a plain connection", e);
      return null;
    }
  }

  private StoreTransaction begin(Lease lease, Duration lockWait, Runnable onClose) {
    PipelinedTransaction tx =
        new PipelinedTransaction(
            lease,
            database.dialect(),
            pipelining,
            lockWait,
            () -> {
              watch.remove(lease.db);
              leases.put(lease);
              onClose.run();
            });
    lease.beginTransaction(lockWait, tx::hold);
    if (pipelining.needsCancelling()) {
      watch.add(lease.db, lockWait);
    }
    return tx;
  }

  @Override
  public void close() {
    watch.close();
    leases.close();
    database.connections().close();
  }
}
