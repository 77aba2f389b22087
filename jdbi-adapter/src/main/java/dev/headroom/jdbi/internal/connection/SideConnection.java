package dev.headroom.jdbi.internal.connection;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.internal.Threads;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a joined call on InnoDB does on one of Headroom's own connections, if one is to be had soon.
 * It must be able to do without: the callers may hold all of them.
 */
public final class SideConnection {
  private static final Logger log = LoggerFactory.getLogger(SideConnection.class);
  private static final Duration WAIT = Duration.ofMillis(500);
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final CounterStore own;
  private final ExecutorService threads = Threads.pool("side", 4);
  private final LoadingCache<CounterId, Lock> turns =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build(id -> new ReentrantLock());

  /** After a call has got no connection in time, no call tries again before this time. */
  private volatile long restUntil = System.nanoTime();

  SideConnection(CounterStore own) {
    this.own = own;
  }

  /**
   * Sees that the rows exist. When a transaction that has inserted a row rolls back, any two that
   * were waiting for that row deadlock, so a commit of its own is best.
   */
  void create(List<CounterRow> rows, Runnable inCallersTransaction) {
    if (tryTo(tx -> insertMissing(tx, rows))) {
      return;
    }
    // A single waiter cannot deadlock, so this process sends one at a time.
    long deadline = System.nanoTime() + 2 * WAIT.toNanos();
    List<Lock> taken = new ArrayList<>();
    try {
      for (CounterRow row : rows) {
        Lock turn = turns.get(row.id());
        if (turn.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          taken.add(turn);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    try {
      inCallersTransaction.run();
    } finally {
      taken.forEach(Lock::unlock);
    }
  }

  private static boolean insertMissing(StoreTransaction tx, List<CounterRow> rows) {
    Set<CounterId> found =
        tx.counters(rows.stream().map(CounterRow::id).toList()).stream()
            .map(CounterRow::id)
            .collect(Collectors.toSet());
    List<CounterRow> missing = rows.stream().filter(row -> !found.contains(row.id())).toList();
    if (!missing.isEmpty()) {
      tx.createCounters(missing);
      tx.commit();
    }
    return true;
  }

  /** Returns committed rows, or none if they could not be read. */
  List<CounterRow> read(Function<StoreReader, List<CounterRow>> query) {
    List<CounterRow> rows = new ArrayList<>();
    return tryTo(tx -> rows.addAll(query.apply(tx))) ? rows : List.of();
  }

  /** Returns whether the row's version is known to be committed. */
  boolean isCommitted(CounterRow row) {
    return tryTo(
        tx ->
            tx.counters(List.of(row.id())).stream()
                .anyMatch(stored -> stored.version() >= row.version()));
  }

  /** Returns false too if the work could not be done. */
  private boolean tryTo(Predicate<StoreTransaction> work) {
    if (System.nanoTime() - restUntil < 0) {
      return false;
    }
    CompletableFuture<Boolean> connected = new CompletableFuture<>();
    try {
      CompletableFuture<Boolean> done =
          CompletableFuture.supplyAsync(() -> !connected.isDone() && run(work, connected), threads);
      if (connected.completeOnTimeout(false, WAIT.toNanos(), TimeUnit.NANOSECONDS).join()) {
        return done.join();
      }
      restUntil = System.nanoTime() + REST_NANOS;
    } catch (CompletionException | RejectedExecutionException e) {
      log.debug("Going on without a second connection", e);
    }
    return false;
  }

  private boolean run(Predicate<StoreTransaction> work, CompletableFuture<Boolean> connected) {
    try (StoreTransaction tx = own.begin(WAIT)) {
      return connected.complete(true) && work.test(tx);
    } finally {
      connected.complete(false);
    }
  }

  public void close() {
    Threads.stop(threads);
  }
}
