package dev.headroom.internal.queue;

import dev.headroom.internal.Settings;
import dev.headroom.internal.Threads;
import dev.headroom.spi.Key;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands batches to lanes, which are threads that run one transaction at a time. No timer delays a
 * call: a free lane takes it at once, and the next batch forms while that one commits. Tenants take
 * turns. A watchdog ends overdue calls, and sends other counters round a stalled batch.
 */
final class Scheduler {
  private static final long WATCHDOG_MILLIS = 20;
  private static final int MAX_STRANDED = 256;

  private final Settings settings;
  private final Consumer<Batch> runBatch;
  private final ExecutorService lanes =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          Threads.IDLE.toNanos(),
          TimeUnit.NANOSECONDS,
          new SynchronousQueue<>(),
          Threads.named("commit"),
          new ThreadPoolExecutor.DiscardPolicy());
  private final ScheduledExecutorService watchdog = Threads.timer("watchdog", 1);

  private final Map<String, TenantQueue> tenants = new HashMap<>();
  private final Queue<TenantQueue> ready = new ArrayDeque<>();
  private int busyLanes;
  private int stranded;
  private boolean watching;

  Scheduler(Settings settings, Consumer<Batch> runBatch) {
    this.settings = settings;
    this.runBatch = runBatch;
  }

  void add(Call call) {
    boolean needsLane;
    synchronized (this) {
      TenantQueue queue = tenants.computeIfAbsent(call.tenant, TenantQueue::new);
      needsLane = queue.add(call) && offer(queue);
      if (!watching) {
        watching = true;
        watchLater();
      }
    }
    if (needsLane) {
      lanes.execute(this::runLane);
    }
  }

  /** Puts the tenant in line for a lane, and returns whether a lane must be started for it. */
  private boolean offer(TenantQueue queue) {
    if (!enlist(queue) || busyLanes >= settings.maxTransactions()) {
      return false;
    }
    busyLanes++;
    return true;
  }

  private boolean enlist(TenantQueue queue) {
    if (queue.awaitsLane || !queue.mayStart()) {
      return false;
    }
    queue.awaitsLane = true;
    return ready.add(queue);
  }

  private void runLane() {
    List<Call> tooLate = new ArrayList<>();
    Batch batch = null;
    do {
      batch = next(batch, tooLate);
      tooLate.forEach(Call::timeOut);
      tooLate.clear();
      if (batch != null) {
        runBatch.accept(batch);
      }
    } while (batch != null);
  }

  private synchronized @Nullable Batch next(@Nullable Batch finished, List<Call> tooLate) {
    if (finished != null) {
      finished.queue.finish(finished);
      if (finished.stranded) {
        stranded--;
        startIfNeeded(finished.queue);
        return null;
      }
      enlist(finished.queue);
    }
    for (TenantQueue queue = ready.poll(); queue != null; queue = ready.poll()) {
      queue.awaitsLane = false;
      if (!queue.mayStart()) {
        continue;
      }
      boolean hasSpareLane = busyLanes < settings.maxTransactions();
      long usefulAfter = Batch.usefulAfter(settings.timeout(), queue.attemptNanos);
      Batch batch = queue.take(settings.maxBatchSize(), hasSpareLane, usefulAfter, tooLate);
      if (batch != null) {
        startIfNeeded(queue);
        return batch;
      }
    }
    busyLanes--;
    return null;
  }

  /**
   * Passes the lane of a batch that gets no connection to another thread. The batch goes on trying
   * on its own, so the tenants of a shard that is down do not keep the other shards' waiting.
   */
  synchronized void strand(Batch batch) {
    if (!batch.stranded && stranded < MAX_STRANDED) {
      batch.stranded = true;
      stranded++;
      lanes.execute(this::runLane);
    }
  }

  synchronized @Nullable Blockage park(Batch batch, List<Call> calls, Key key) {
    return batch.queue.park(calls, key);
  }

  /** Ends the blockage if no call waits for it any more, and returns whether it did. */
  synchronized boolean releaseIfUnwanted(Blockage blockage) {
    boolean unwanted = blockage.calls.isEmpty();
    if (unwanted) {
      blockage.queue.release(blockage, Duration.ZERO);
    }
    return unwanted;
  }

  synchronized void release(Blockage blockage, Duration patience) {
    blockage.queue.release(blockage, patience);
    startIfNeeded(blockage.queue);
  }

  private void startIfNeeded(TenantQueue queue) {
    if (offer(queue)) {
      lanes.execute(this::runLane);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void watchLater() {
    watchdog.schedule(this::watch, WATCHDOG_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void watch() {
    List<Call> overdue = new ArrayList<>();
    synchronized (this) {
      long now = System.nanoTime();
      tenants.values().removeIf(TenantQueue::isIdle);
      watching = !tenants.isEmpty();
      if (watching) {
        watchLater();
      }
      for (TenantQueue queue : tenants.values()) {
        queue.collectOverdue(now, overdue);
        startIfNeeded(queue);
      }
    }
    overdue.forEach(Call::timeOut);
  }

  void stop() {
    Threads.stop(lanes);
    Threads.stop(watchdog);
  }
}
