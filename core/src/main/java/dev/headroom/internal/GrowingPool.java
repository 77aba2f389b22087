package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Threads for users' code, which may block. While blocked tasks keep others waiting, it grows. */
public final class GrowingPool implements Executor {
  private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors());
  private static final int MAX_STEP = 64;
  private static final Executor SHORTLY =
      CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);

  private final ThreadPoolExecutor pool;
  private final int maxThreads;
  private final @Nullable Executor users;
  private final AtomicBoolean watching = new AtomicBoolean();

  /** Only the watch uses these. */
  private long completed;

  private boolean hadBacklog;
  private volatile boolean stalled;

  /**
   * While the pool is stalled, new tasks go first: the blocked ones may be waiting for just these.
   */
  private final class Tasks extends LinkedBlockingDeque<Runnable> {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean offer(Runnable task) {
      return stalled ? offerFirst(task) : offerLast(task);
    }
  }

  /**
   * Creates the pool.
   *
   * @param users where tasks go on to, if given; even that executor's own method may block
   */
  public GrowingPool(String job, int mayBlock, @Nullable Executor users) {
    this.maxThreads = THREADS + mayBlock;
    this.users = users;
    pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            Threads.IDLE.toNanos(),
            TimeUnit.NANOSECONDS,
            new Tasks(),
            Threads.named(job),
            (task, closed) -> task.run());
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(users == null ? task : () -> passOn(task));
    watchLater();
  }

  private void passOn(Runnable task) {
    try {
      requireNonNull(users).execute(task);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }

  private void watchLater() {
    if (!watching.get() && !watching.getAndSet(true)) {
      SHORTLY.execute(this::watch);
    }
  }

  private void watch() {
    watching.set(false);
    long progress = pool.getCompletedTaskCount() - completed;
    completed += progress;
    int threads = pool.getCorePoolSize();
    int backlog = pool.getQueue().size();
    if (backlog == 0) {
      stalled = false;
      resize(THREADS + pool.getActiveCount());
    } else {
      if (hadBacklog && progress < threads) {
        stalled = true;
        resize(threads + Math.min(Math.min(backlog, MAX_STEP), 7 * threads));
      }
      watchLater();
    }
    hadBacklog = backlog > 0;
  }

  private void resize(int wanted) {
    int threads = Math.min(maxThreads, wanted);
    pool.setMaximumPoolSize(Math.max(threads, pool.getCorePoolSize()));
    pool.setCorePoolSize(threads);
    pool.setMaximumPoolSize(threads);
  }

  /** Lets the queued tasks finish, and waits for them unless it is one of them. */
  public void stop(Duration wait) {
    pool.shutdown();
    if (!Threads.isOwn(Thread.currentThread())) {
      Threads.await(pool, wait);
    }
  }
}
