package dev.headroom.internal;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Threads for users' code, which may block. While blocked tasks keep others waiting, it grows.
 * Groups of tasks take turns, so a group whose tasks all block delays another only until the next
 * thread is free.
 */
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

  private final Map<Object, Group> groups = new HashMap<>();

  /** The groups that have tasks, in the order of their turns. */
  private final Deque<Group> turns = new ArrayDeque<>();

  private static final class Group {
    final Object key;
    final Deque<Runnable> tasks = new ArrayDeque<>(2);

    Group(Object key) {
      this.key = key;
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
            new LinkedBlockingQueue<>(),
            Threads.named(job),
            (task, closed) -> task.run());
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    execute(this, task);
  }

  /** Runs the task in its turn among those with an equal key. */
  public void execute(Object key, Runnable task) {
    add(key, task);
    pool.execute(this::runNext);
    watchLater();
  }

  /**
   * While the pool is stalled, new tasks go first: the blocked ones may be waiting for just these.
   */
  private synchronized void add(Object key, Runnable task) {
    Group group = groups.computeIfAbsent(key, Group::new);
    if (group.tasks.isEmpty()) {
      enqueue(turns, group);
    }
    enqueue(group.tasks, task);
  }

  private <T> void enqueue(Deque<T> queue, T element) {
    if (stalled) {
      queue.addFirst(element);
    } else {
      queue.addLast(element);
    }
  }

  private synchronized Runnable takeNext() {
    Group group = turns.remove();
    Runnable task = group.tasks.remove();
    if (group.tasks.isEmpty()) {
      groups.remove(group.key);
    } else {
      turns.add(group);
    }
    return task;
  }

  private void runNext() {
    Runnable task = takeNext();
    if (users == null) {
      task.run();
      return;
    }
    try {
      users.execute(task);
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
