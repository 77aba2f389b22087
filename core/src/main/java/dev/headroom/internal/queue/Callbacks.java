package dev.headroom.internal.queue;

import dev.headroom.internal.Threads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/**
 * The threads on which futures complete, so that users' callbacks never hold up a commit. The pool
 * adds a thread when a callback waits for another future.
 */
final class Callbacks implements Executor {
  private static final int THREADS = Math.max(8, Runtime.getRuntime().availableProcessors());
  private static final int MAX_THREADS = THREADS + 256;

  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final ForkJoinPool pool =
      new ForkJoinPool(
          THREADS,
          this::newThread,
          null,
          true,
          0,
          MAX_THREADS,
          1,
          full -> true,
          Threads.IDLE.toNanos(),
          TimeUnit.NANOSECONDS);

  private ForkJoinWorkerThread newThread(ForkJoinPool owner) {
    ForkJoinWorkerThread thread = new ForkJoinWorkerThread(owner) {};
    thread.setName("headroom-callback-" + thread.getId());
    thread.setContextClassLoader(loader);
    return thread;
  }

  @Override
  public void execute(Runnable callback) {
    try {
      pool.execute(callback);
    } catch (RejectedExecutionException closed) {
      callback.run();
    }
  }

  /** Lets the queued callbacks finish, and waits for them unless it is one of them. */
  void stop(Duration wait) {
    pool.shutdown();
    if (!pool.equals(ForkJoinTask.getPool())) {
      Threads.await(pool, wait);
    }
  }
}
