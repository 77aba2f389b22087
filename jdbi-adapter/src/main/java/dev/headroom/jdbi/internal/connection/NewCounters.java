package dev.headroom.jdbi.internal.connection;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headroom.internal.Threads;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates the counters of joined calls in a commit of their own. On InnoDB, when a transaction that
 * has inserted a row rolls back, any two that were waiting for that row deadlock.
 */
public final class NewCounters {
  private static final Logger log = LoggerFactory.getLogger(NewCounters.class);
  private static final Duration WAIT = Duration.ofMillis(500);
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final CounterStore own;
  private final ExecutorService threads = Threads.pool("create", 4);
  private final LoadingCache<CounterId, Lock> turns =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build(id -> new ReentrantLock());

  /**
   * The callers may hold all of the pool's connections. Once that seems so, they do not wait for
   * one again soon.
   */
  private volatile long restUntil = System.nanoTime();

  NewCounters(CounterStore own) {
    this.own = own;
  }

  /** Sees that the rows exist, if need be by the insert in the caller's transaction. */
  void create(List<CounterRow> rows, Runnable inCallersTransaction) {
    boolean interrupted = Thread.interrupted();
    List<Lock> taken = new ArrayList<>();
    try {
      if (!createApart(rows)) {
        // A single waiter cannot deadlock, so this process sends one at a time.
        long deadline = System.nanoTime() + 2 * WAIT.toNanos();
        for (CounterRow row : rows) {
          Lock turn = turns.get(row.id());
          if (turn.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            taken.add(turn);
          }
        }
        inCallersTransaction.run();
      }
    } catch (InterruptedException e) {
      interrupted = true;
      inCallersTransaction.run();
    } finally {
      taken.forEach(Lock::unlock);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean createApart(List<CounterRow> rows) throws InterruptedException {
    if (System.nanoTime() - restUntil < 0) {
      return false;
    }
    CompletableFuture<Boolean> connected = new CompletableFuture<>();
    try {
      Future<Boolean> created =
          threads.submit(() -> !connected.isDone() && insertMissing(rows, connected));
      if (connected.completeOnTimeout(false, WAIT.toNanos(), TimeUnit.NANOSECONDS).get()) {
        return created.get();
      }
      restUntil = System.nanoTime() + REST_NANOS;
    } catch (ExecutionException | RejectedExecutionException e) {
      log.debug("Could not create counters in a commit of their own", e);
    }
    return false;
  }

  private boolean insertMissing(List<CounterRow> rows, CompletableFuture<Boolean> connected) {
    try (StoreTransaction tx = own.begin(WAIT)) {
      if (!connected.complete(true)) {
        return false;
      }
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
    } finally {
      connected.complete(false);
    }
  }

  public void close() {
    Threads.stop(threads);
  }
}
