package dev.headroom.bench.driver;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Load that arrives at a fixed rate, whether or not earlier requests have been answered. */
public final class OpenLoop {
  public static final Metric P50 = new Metric("p50, ms");
  public static final Metric P99 = new Metric("p99, ms");
  public static final Metric SERVED = new Metric("Served/s");

  /** As many as a servlet container has by default. */
  public static final int THREADS = 200;

  /** How long after the last arrival a backlog may still be sent. */
  private static final Duration GRACE = Duration.ofMillis(200);

  private OpenLoop() {}

  /** Times each request from when it was due, so that waiting for a free thread counts too. */
  public static Sample run(Callers.Task request, int perSecond, Duration length) throws Exception {
    long requests = Math.max(1, perSecond * length.toMillis() / 1_000);
    Histogram nanos = new ConcurrentHistogram(Duration.ofMinutes(5).toNanos(), 3);
    AtomicLong start = new AtomicLong();
    AtomicLong next = new AtomicLong();
    LongAdder unsent = new LongAdder();
    Callers.Task caller =
        () -> {
          long giveUp = start.get() + length.plus(GRACE).toNanos();
          for (long i = next.getAndIncrement(); i < requests; i = next.getAndIncrement()) {
            long due = start.get() + i * 1_000_000_000L / perSecond;
            while (System.nanoTime() - due < 0) {
              LockSupport.parkNanos(due - System.nanoTime());
            }
            if (System.nanoTime() - giveUp < 0) {
              request.run();
            } else {
              unsent.increment();
            }
            nanos.recordValue(System.nanoTime() - due);
          }
        };
    // The first arrival leaves the threads time to wake.
    Callers.run(THREADS, () -> start.set(System.nanoTime() + 20_000_000), caller, () -> {});
    long elapsed = Math.max(length.toNanos(), System.nanoTime() - start.get());
    return new Sample()
        .put(P99, nanos.getValueAtPercentile(99) / 1e6)
        .put(P50, nanos.getValueAtPercentile(50) / 1e6)
        .put(SERVED, (requests - unsent.sum()) * 1e9 / elapsed);
  }
}
