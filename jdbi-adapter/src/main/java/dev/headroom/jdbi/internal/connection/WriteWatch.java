package dev.headroom.jdbi.internal.connection;

import dev.headroom.internal.Threads;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Cancels writes that wait too long. InnoDB counts a lock wait in whole seconds, for which a batch
 * would keep all its other calls waiting. The driver's own time limit counts whole seconds too.
 */
final class WriteWatch {
  private static final long LOOK_MILLIS = 20;

  /**
   * A cancel costs the driver a new connection, so it is kept for waits that are surely too long.
   */
  private static final long LEAST_WAIT = TimeUnit.MILLISECONDS.toNanos(80);

  private final Map<SqlConnection, Long> waits = new ConcurrentHashMap<>();
  private final ScheduledExecutorService threads = Threads.timer("write-watch", 4);
  private final AtomicBoolean looking = new AtomicBoolean();

  void add(SqlConnection db, Duration lockWait) {
    if (lockWait.toSeconds() == 0) {
      waits.put(db, Math.max(LEAST_WAIT, lockWait.toNanos()));
      lookLater();
    }
  }

  void remove(SqlConnection db) {
    waits.remove(db);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void lookLater() {
    if (!looking.get() && !looking.getAndSet(true)) {
      threads.schedule(this::look, LOOK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void look() {
    looking.set(false);
    waits.forEach((db, wait) -> db.overdueWrite(wait).ifPresent(threads::execute));
    if (!waits.isEmpty()) {
      lookLater();
    }
  }

  void close() {
    Threads.stop(threads);
  }
}
