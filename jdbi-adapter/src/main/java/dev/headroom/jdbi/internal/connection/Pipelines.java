package dev.headroom.jdbi.internal.connection;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.jdbi.internal.dialect.Pipelining;
import dev.headroom.jdbi.internal.sql.Errors;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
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

  /**
   * After a miss that the server logs, plain connections serve for four times as long each time.
   */
  private static final Duration FIRST_REST = Duration.ofSeconds(5);

  private static final Duration LONGEST_REST = Duration.ofMinutes(20);

  private final Database database;
  private final Pipelining pipelining;
  private final Leases leases;
  private final WriteWatch watch = new WriteWatch();
  private final Semaphore free = new Semaphore(SIZE);
  private volatile long nextTry = System.nanoTime();
  private long rest;

  private Pipelines(Database database, Pipelining pipelining, Duration timeout) {
    this.database = database;
    this.pipelining = pipelining;
    this.leases = new Leases(database, OwnStore.silence(timeout), Leases.Terms.EXCLUSIVE);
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
    Pipelines pipelines =
        new Pipelines(
            new Database(connections, database.outage(), database.dialect(), database.handles()),
            pipelining,
            timeout);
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
    boolean provokesMiss = !pipelining.logsMisses();
    try {
      Lease lease = leases.take();
      try (StoreTransaction tx = begin(lease, Duration.ofSeconds(1), () -> {})) {
        database.dialect().fitTo(lease.db);
        if (provokesMiss) {
          tx.take(
              new TreeMap<>(Map.of(new CounterId("", "no such counter", null), BigDecimal.ONE)),
              Map.of());
        }
        tx.commit();
      }
      return provokesMiss ? Optional.of("a wrong count did not stop the commit") : Optional.empty();
    } catch (RuntimeException e) {
      return e.getCause() instanceof StoreException why && why.kind() == StoreException.Kind.MISSED
          ? Optional.empty()
          : Optional.of(String.valueOf(e.getMessage()));
    }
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
            e -> failure(lease, e),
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

  private StoreException failure(Lease lease, Exception e) {
    if (Errors.sqlCause(e).filter(pipelining::isMiss).isEmpty()) {
      return lease.fail(e);
    }
    if (pipelining.logsMisses()) {
      restAfterMiss();
    }
    return new StoreException(StoreException.Kind.MISSED, "A guess was wrong", e);
  }

  private synchronized void restAfterMiss() {
    long now = System.nanoTime();
    long longest = LONGEST_REST.toNanos();
    if (now - nextTry >= 0) {
      boolean isHabit = rest > 0 && now - nextTry < longest;
      rest = isHabit ? Math.min(4 * rest, longest) : FIRST_REST.toNanos();
      nextTry = now + rest;
    }
  }

  @Override
  public void close() {
    watch.close();
    leases.close();
    database.connections().close();
  }
}
