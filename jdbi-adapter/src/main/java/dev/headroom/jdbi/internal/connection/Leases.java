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
  private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

  /** After this it goes back regardless, so that even a pool of one serves others too. */
  private static final long MAX_AGE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Database database;
  private final Duration silence;
  private final ScheduledExecutorService timer = Threads.timer("lease", 1);

  /** The most recently used comes first. */
  private final Deque<Lease> idle = new ArrayDeque<>();

  private boolean timing;
  private boolean closed;

  Leases(Database database, Duration silence) {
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
              && now - lease.takenNanos < MAX_AGE_NANOS;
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
      timer.schedule(this::giveBackIdle, LINGER_NANOS, TimeUnit.NANOSECONDS);
    }
  }

  private void giveBackIdle() {
    List<Lease> due = new ArrayList<>();
    synchronized (this) {
      long now = System.nanoTime();
      while (!idle.isEmpty() && (closed || now - idle.getLast().idleSinceNanos >= LINGER_NANOS)) {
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
