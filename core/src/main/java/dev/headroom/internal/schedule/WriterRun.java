package dev.headroom.internal.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headroom.internal.commit.Handover;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.StoreWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One run of a caller's writer, on the batch's own thread. If it takes too long, another thread
 * takes the batch over, since this one may never come back.
 */
final class WriterRun {

  /** Tells the batch's first thread that the batch is no longer its own. */
  static final class TakenOver extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** For this long, and a little more for each call, a writer may keep others from its counters. */
  private static final long BRIEF_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final long NANOS_PER_CALL = 250_000;

  private final Handover handover;
  private final SlowWriters slowWriters;
  private final Thread thread = Thread.currentThread();
  private final Object key;
  private final long started = System.nanoTime();
  private final long earlier;
  private final long brief;
  private final long allowance;
  private long took;

  @GuardedBy("this")
  private boolean returned;

  @GuardedBy("this")
  private boolean takenOver;

  /**
   * Starts the clock, for a brief run or, if that is longer, for one of so many nanoseconds.
   *
   * @param before the batch's last run of a writer of the same class. They share their time, or a
   *     new lambda for each call would have all of it again and again
   */
  WriterRun(Handover handover, SlowWriters slowWriters, long nanos, @Nullable WriterRun before) {
    this.handover = handover;
    this.slowWriters = slowWriters;
    this.key = slowWriters.keyOf(handover.writer());
    this.earlier = before == null ? 0 : before.took;
    this.brief = (before == null ? BRIEF_NANOS : before.brief) + NANOS_PER_CALL * handover.size();
    this.allowance = Math.max(brief, nanos);
  }

  StoreWriter<?> writer() {
    return handover.writer();
  }

  void run(StoreTransaction tx) {
    try {
      handover.run(tx);
    } finally {
      leave();
    }
    took = earlier + System.nanoTime() - started;
  }

  /** Notes, of a run that has returned, whether its writer may run under the counters' locks. */
  void judge() {
    slowWriters.mark(writer(), allowance > brief && took > brief / 2);
  }

  private synchronized void leave() {
    returned = true;
    // The thread goes on to other batches.
    Thread.interrupted();
    if (takenOver) {
      slowWriters.countStuck(key, -1);
      throw new TakenOver();
    }
  }

  /**
   * Returns true, once, if the writer is still running past its time. The batch is then the
   * caller's.
   */
  synchronized boolean takeOverIfLate(long now) {
    if (returned || takenOver || earlier + now - started < allowance) {
      return false;
    }
    takenOver = true;
    slowWriters.countStuck(key, 1);
    return true;
  }

  synchronized void interrupt() {
    if (!returned) {
      thread.interrupt();
    }
  }

  TimeoutException lateness() {
    TimeoutException late =
        new TimeoutException(
            "The writer took more than " + TimeUnit.NANOSECONDS.toMillis(allowance) + " ms");
    late.setStackTrace(thread.getStackTrace());
    return late;
  }
}
