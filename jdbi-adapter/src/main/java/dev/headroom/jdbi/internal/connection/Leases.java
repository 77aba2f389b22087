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
final class Leases {
  /**
   * How long a connection is kept.
   *
   * @param linger while it is not in use
   * @param maxAge after which it goes back regardless
   */
  record Terms(Duration linger, Duration maxAge) {
    /** Even a pool of one serves others too. */
    static final Terms SHARED = new Terms(Duration.ofMillis(5), Duration.ofMillis(500));

    /** Nobody else wants it. Idle for longer, it should be checked by its pool. */
    static final Terms EXCLUSIVE = new Terms(Duration.ofMillis(250), Duration.ofSeconds(10));
  }

  private final long lingerNanos;
  private final long maxAgeNanos;

  private final Database database;
  private final Duration silence;
  private final ScheduledExecutorService timer = Threads.timer("lease", 1);

  /** The most recently used comes first. */
  private final Deque<Lease> idle = new ArrayDeque<>();

  private boolean timing;
  private boolean closed;

  Leases(Database database, Duration silence, Terms terms) {
    this.lingerNanos = terms.linger.toNanos();
    this.maxAgeNanos = terms.maxAge.toNanos();
    this.database = database;
    this.silence = silence;
  }

  Lease fresh() {
    return Lease.take(database, silence);
  }

  Lease take() {
    Lease lease;
    synchronized (this) {
      lease = idle.poll();
    }
    return lease != null ? lease : fresh();
  }

  void put(Lease lease) {
    long now = System.nanoTime();
    synchronized (this) {
      boolean worthKeeping =
          !lease.isBroken()
              && !database.dialect().isRouted()
              && now - lease.takenNanos < maxAgeNanos;
      if (worthKeeping && !closed && !database.connections().areWanted()) {
        lease.idleSinceNanos = now;
        idle.push(lease);
        keepTiming();
        return;
      }
    }
    lease.giveBack();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void keepTiming() {
    if (!timing && !idle.isEmpty()) {
      timing = true;
      timer.schedule(this::giveBackIdle, lingerNanos, TimeUnit.NANOSECONDS);
    }
  }

  private void giveBackIdle() {
    List<Lease> due = new ArrayList<>();
    synchronized (this) {
      long now = System.nanoTime();
      while (!idle.isEmpty() && (closed || now - idle.getLast().idleSinceNanos >= lingerNanos)) {
        due.add(idle.removeLast());
      }
      timing = false;
      keepTiming();
    }
    due.forEach(Lease::giveBack);
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    giveBackIdle();
    timer.shutdown();
    Threads.await(timer, silence);
  }
}
