package dev.headroom.internal.queue;

import dev.headroom.internal.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Waits for blocked keys while holding no other lock, and then lets their calls go. Two keys at a
 * time wait in the database's own line, because polling never wins against a convoy of waiters. Any
 * more are polled, so that they tie up no connection.
 */
final class SlowLane {
  private static final int IN_LINE = 2;
  private static final long POLL_MILLIS = 25;

  private final Semaphore placesInLine = new Semaphore(IN_LINE);
  private final ScheduledExecutorService threads = Threads.timer("blocked", IN_LINE + 1);
  private final Scheduler scheduler;
  private final LockProbe probe;
  private final Duration longestWait;

  SlowLane(Scheduler scheduler, LockProbe probe, Duration timeout) {
    this.scheduler = scheduler;
    this.probe = probe;
    this.longestWait = max(Batch.PATIENT, timeout.dividedBy(2));
  }

  void watch(Blockage blockage) {
    threads.execute(() -> look(blockage, Batch.PATIENT));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It is stopped with its executor.
  private void look(Blockage blockage, Duration wait) {
    if (scheduler.releaseIfUnwanted(blockage)) {
      return;
    }
    long started = System.nanoTime();
    boolean inLine = placesInLine.tryAcquire();
    boolean free;
    try {
      free =
          probe.areFree(
              blockage.queue.tenant, List.of(blockage.key), inLine ? wait : Duration.ZERO);
    } catch (RuntimeException e) {
      // The calls' own transaction will meet this failure, and knows what to do about it.
      free = true;
    } finally {
      if (inLine) {
        placesInLine.release();
      }
    }
    if (free) {
      // The calls must go through the same line, so they get twice as long as this took.
      Duration waited = Duration.ofNanos(System.nanoTime() - started);
      scheduler.release(blockage, max(Batch.PATIENT, doubled(waited)));
    } else {
      Duration next = inLine ? doubled(wait) : wait;
      threads.schedule(() -> look(blockage, next), POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private Duration doubled(Duration wait) {
    Duration twice = wait.multipliedBy(2);
    return twice.compareTo(longestWait) < 0 ? twice : longestWait;
  }

  private static Duration max(Duration a, Duration b) {
    return a.compareTo(b) > 0 ? a : b;
  }

  void stop() {
    Threads.stop(threads);
  }
}
