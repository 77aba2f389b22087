package dev.headroom.internal;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Headroom's threads: named, daemon, and gone when they have been idle for a while. */
public final class Threads {
  public static final Duration IDLE = Duration.ofSeconds(10);
  private static final Duration STOP_WAIT = Duration.ofSeconds(5);

  private Threads() {}

  public static ThreadFactory named(String job) {
    AtomicInteger count = new AtomicInteger();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return work -> {
      Thread thread = new OwnThread(work, "headroom-" + job + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      thread.setContextClassLoader(loader);
      return thread;
    };
  }

  /** Returns whether the thread runs only Headroom's code, and so is in no caller's transaction. */
  public static boolean isOwn(Thread thread) {
    return thread instanceof OwnThread;
  }

  public static ExecutorService pool(String job, int threads) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE.toNanos(),
            TimeUnit.NANOSECONDS,
            new LinkedBlockingQueue<>(),
            named(job));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static ScheduledThreadPoolExecutor timer(String job, int threads) {
    ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(threads, named(job));
    timer.setKeepAliveTime(IDLE.toNanos(), TimeUnit.NANOSECONDS);
    timer.allowCoreThreadTimeOut(true);
    // Work that reschedules itself while the timer stops has nothing more to do.
    timer.setRejectedExecutionHandler((work, executor) -> {});
    return timer;
  }

  /** Interrupts the executor's threads and waits briefly for them to end. */
  public static void stop(ExecutorService executor) {
    executor.shutdownNow();
    await(executor, STOP_WAIT);
  }

  public static void await(ExecutorService executor, Duration wait) {
    try {
      executor.awaitTermination(wait.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Runs the work on a new thread, and waits for it no longer than this, interrupted or not. The
   * thread counts as Headroom's own only if the caller's does.
   */
  public static void runAndWait(String job, Runnable work, Duration wait) {
    Executor newThread =
        task -> {
          Thread thread =
              isOwn(Thread.currentThread())
                  ? named(job).newThread(task)
                  : new Thread(task, "headroom-" + job);
          thread.setDaemon(true);
          thread.start();
        };
    CompletableFuture.runAsync(work, newThread)
        .completeOnTimeout(null, wait.toNanos(), TimeUnit.NANOSECONDS)
        .join();
  }

  private static final class OwnThread extends Thread {
    /** Whichever caller happens to start a thread must not leave its thread-locals in it. */
    OwnThread(Runnable work, String name) {
      super(null, work, name, 0, false);
    }
  }
}
