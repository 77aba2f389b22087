package dev.headroom.faults;

import java.time.Duration;

/** A fixed rate of calls, whatever becomes of the earlier ones. */
public final class Arrivals {
  public static final int PER_SECOND = 100;

  private final long started = System.nanoTime();
  private int arrived;

  /** Waits for the next arrival, and returns the {@code nanoTime} at which it was due. */
  public long awaitNext() {
    long due = started + Duration.ofSeconds(arrived++).toNanos() / PER_SECOND;
    Waits.pauseUntil(due);
    return due;
  }
}
