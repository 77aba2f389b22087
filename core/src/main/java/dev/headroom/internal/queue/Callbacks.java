package dev.headroom.internal.queue;

import dev.headroom.internal.Threads;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The threads on which futures complete, so that users' callbacks never hold up a commit. While
 * callbacks that block keep others waiting, the number of threads doubles, up to a bound.
 */
final class Callbacks {
  private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors());
  private static final int MAX_THREADS = THREADS + 1_000;
  private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          Threads.IDLE.toNanos(),
          TimeUnit.NANOSECONDS,
          new LinkedBlockingQueue<>(),
          Threads.named("callback"),
          (callback, closed) -> callback.run());
  private final ScheduledExecutorService timer = Threads.timer("callback-watch", 1);
  private final AtomicBoolean watching = new AtomicBoolean();

  /** Only the timer's thread uses these. */
  private long completed;

  private boolean hadBacklog;

  Callbacks() {
    pool.allowCoreThreadTimeOut(true);
  }

  void execute(Runnable callback) {
    pool.execute(callback);
    watchLater();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void watchLater() {
    if (!watching.get() && !watching.getAndSet(true)) {
      timer.schedule(this::watch, WATCH_NANOS, TimeUnit.NANOSECONDS);
    }
  }

  private void watch() {
    watching.set(false);
    long progress = pool.getCompletedTaskCount() - completed;
    completed += progress;
    boolean backlog = !pool.getQueue().isEmpty();
    if (!backlog) {
      resize(Math.min(MAX_THREADS, THREADS + pool.getActiveCount()));
    } else {
      if (hadBacklog && progress < pool.getCorePoolSize()) {
        resize(Math.min(MAX_THREADS, 2 * pool.getCorePoolSize()));
      }
      watchLater();
    }
    hadBacklog = backlog;
  }

  private void resize(int threads) {
    pool.setMaximumPoolSize(Math.max(threads, pool.getCorePoolSize()));
    pool.setCorePoolSize(threads);
    pool.setMaximumPoolSize(threads);
  }

  /** Lets the queued callbacks finish, and waits for them unless it is one of them. */
  void stop(Duration wait) {
    pool.shutdown();
    if (!Threads.isOwn(Thread.currentThread())) {
      Threads.await(pool, wait);
    }
    Threads.stop(timer);
  }
}
