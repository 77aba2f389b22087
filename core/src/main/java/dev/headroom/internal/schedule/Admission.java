package dev.headroom.internal.schedule;

import dev.headroom.NotAppliedException;
import dev.headroom.OverloadedException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/**
 * Counts the calls that are accepted and not yet answered, and refuses any past the bound. Past the
 * capacity there is an overflow, of which each tenant and each counter gets only a part of what is
 * left. So a tenant or counter that fills the queue does not shut the others out.
 */
final class Admission {
  /** Lines are bounded too, or a queue of the largest requests could fill the heap. */
  private static final int LINES_PER_CALL = 10;

  private static final int MIN_LINES = 50_000;
  private static final int COUNTER_SHARE = 8;

  private final int maxCalls;
  private final int maxLines;
  private final Map<String, Integer> overflowByTenant = new HashMap<>();
  private int calls;
  private int lines;
  private int overflowLeft;
  private volatile int depth;
  private boolean closed;

  Admission(int maxCalls) {
    this.maxCalls = maxCalls;
    this.maxLines = Math.max(MIN_LINES, LINES_PER_CALL * maxCalls);
    this.overflowLeft = maxCalls / 4;
  }

  /**
   * Counts the call in, or throws.
   *
   * @param load how many calls wait for the busiest of its counters
   */
  synchronized void enter(Call call, IntSupplier load) {
    if (call.isSweep()) {
      return;
    }
    if (closed) {
      throw new NotAppliedException("Headroom is closed. Nothing was changed", null);
    }
    int size = call.command.items().size();
    if (calls < maxCalls && lines + size <= maxLines) {
      calls++;
      lines += size;
    } else {
      int places = 1 + size / LINES_PER_CALL;
      String tenant = call.command.tenant();
      if (places + COUNTER_SHARE * load.getAsInt()
          >= overflowLeft - overflowByTenant.getOrDefault(tenant, 0)) {
        throw new OverloadedException(
            "The queue is full: it takes " + maxCalls + " calls or " + maxLines + " lines");
      }
      call.overflowPlaces = places;
      overflowLeft -= places;
      overflowByTenant.merge(tenant, places, Integer::sum);
    }
    depth = depth + 1;
  }

  synchronized void leave(Call call) {
    if (call.isSweep()) {
      return;
    }
    if (call.overflowPlaces == 0) {
      calls--;
      lines -= call.command.items().size();
    } else {
      overflowLeft += call.overflowPlaces;
      overflowByTenant.computeIfPresent(
          call.command.tenant(),
          (t, had) -> had == call.overflowPlaces ? null : had - call.overflowPlaces);
    }
    depth = depth - 1;
  }

  int depth() {
    return depth;
  }

  /** Refuses new calls and waits for the accepted ones, through any interrupt. */
  void closeAndDrain(Duration wait) {
    synchronized (this) {
      closed = true;
    }
    boolean interrupted = false;
    long deadline = System.nanoTime() + wait.toNanos();
    while (depth > 0 && deadline - System.nanoTime() > 0) {
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(1_000_000);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
