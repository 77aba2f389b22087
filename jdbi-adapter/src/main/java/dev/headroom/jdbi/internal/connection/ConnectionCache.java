package dev.headroom.jdbi.internal.connection;

import dev.headroom.internal.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Keeps a connection from one transaction to the next while they follow closely. Setting one up and
 * restoring it takes four round trips, and a busy pool may not give it back soon.
 */
final class ConnectionCache {
  /**
   * How long a connection is kept.
   *
   * @param linger while it is not in use
   * @param maxAge after which it goes back regardless
   */
  record Terms(Duration linger, Duration maxAge) {
    /** Even a pool of one serves others too. */
    static final Terms SHARED = new Terms(Duration.ofMillis(5), Duration.ofMillis(500));

    /**
     * For a pool that only batches use. After a longer pause, the pool should check the connection.
     */
    static final Terms EXCLUSIVE = new Terms(Duration.ofMillis(250), Duration.ofSeconds(10));
  }

  private final long lingerNanos;
  private final long maxAgeNanos;

  private final Database database;
  private final Duration idleTimeout;
  private final ScheduledExecutorService timer = Threads.timer("idle-connections", 1);

  /** The most recently used comes first. */
  private final Deque<BorrowedConnection> idle = new ArrayDeque<>();

  private boolean timing;
  private boolean closed;

  ConnectionCache(Database database, Duration idleTimeout, Terms terms) {
    this.lingerNanos = terms.linger.toNanos();
    this.maxAgeNanos = terms.maxAge.toNanos();
    this.database = database;
    this.idleTimeout = idleTimeout;
  }

  BorrowedConnection fresh() {
    return BorrowedConnection.take(database, idleTimeout);
  }

  BorrowedConnection take() {
    BorrowedConnection borrowed;
    synchronized (this) {
      borrowed = idle.poll();
    }
    return borrowed != null ? borrowed : fresh();
  }

  void put(BorrowedConnection borrowed) {
    long now = System.nanoTime();
    synchronized (this) {
      boolean worthKeeping =
          !borrowed.isBroken()
              && !database.dialect().isRouted()
              && now - borrowed.takenNanos < maxAgeNanos;
      if (worthKeeping && !closed && !database.connections().areWanted()) {
        borrowed.idleSinceNanos = now;
        idle.push(borrowed);
        keepTiming();
        return;
      }
    }
    borrowed.giveBack();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void keepTiming() {
    if (!timing && !idle.isEmpty()) {
      timing = true;
      timer.schedule(this::giveBackIdle, lingerNanos, TimeUnit.NANOSECONDS);
    }
  }

  private void giveBackIdle() {
    List<BorrowedConnection> due = new ArrayList<>();
    synchronized (this) {
      long now = System.nanoTime();
      while (!idle.isEmpty() && (closed || now - idle.getLast().idleSinceNanos >= lingerNanos)) {
        due.add(idle.removeLast());
      }
      timing = false;
      keepTiming();
    }
    due.forEach(BorrowedConnection::giveBack);
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    giveBackIdle();
    timer.shutdown();
    Threads.await(timer, idleTimeout);
  }
}
