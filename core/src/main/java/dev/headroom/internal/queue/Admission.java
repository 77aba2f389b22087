package dev.headroom.internal.queue;

import dev.headroom.NotAppliedException;
import dev.headroom.OverloadedException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Counts the calls that are accepted and not yet answered, and refuses any past the bound. */
final class Admission {
  /** Lines are bounded too, or a queue of the largest requests could fill the heap. */
  private static final int LINES_PER_CALL = 10;

  private static final int MIN_LINES = 50_000;

  private final AtomicInteger calls = new AtomicInteger();
  private final AtomicInteger lines = new AtomicInteger();
  private final int maxCalls;
  private final int maxLines;
  private volatile boolean closed;

  Admission(int maxCalls) {
    this.maxCalls = maxCalls;
    this.maxLines = Math.max(MIN_LINES, LINES_PER_CALL * maxCalls);
  }

  void enter(Call call) {
    int nowCalls = calls.incrementAndGet();
    int nowLines = lines.addAndGet(call.command().items().size());
    // Read after counting, so that either close() waits for this call or this call sees the close.
    if (closed) {
      leave(call);
      throw new NotAppliedException("Headroom is closed. Nothing was changed", null);
    }
    if (nowCalls > maxCalls || nowLines > maxLines) {
      leave(call);
      throw new OverloadedException(
          "The queue is full: it takes " + maxCalls + " calls or " + maxLines + " lines");
    }
  }

  void leave(Call call) {
    lines.addAndGet(-call.command().items().size());
    calls.decrementAndGet();
  }

  int depth() {
    return calls.get();
  }

  /** Refuses new calls and waits for the accepted ones, through any interrupt. */
  void closeAndDrain(Duration wait) {
    closed = true;
    boolean interrupted = false;
    long deadline = System.nanoTime() + wait.toNanos();
    while (calls.get() > 0 && deadline - System.nanoTime() > 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(1_000_000);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
