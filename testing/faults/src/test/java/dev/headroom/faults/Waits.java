package dev.headroom.faults;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Bounded waits. */
public final class Waits {
  /** For what takes a moment, unless it is broken: long enough for the slowest machine. */
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  /** How late a loaded machine may deliver an answer that was due at a deadline. */
  public static final Duration SLACK = Duration.ofSeconds(3);

  /** The timeout of a Headroom with default settings. */
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private Waits() {}

  public static void until(String what, BooleanSupplier condition) {
    long started = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (since(started).compareTo(PATIENCE) > 0) {
        throw new AssertionError("Waited " + PATIENCE.toSeconds() + " s until " + what);
      }
      pause(Duration.ofMillis(5));
    }
  }

  public static void pause(Duration time) {
    pauseUntil(System.nanoTime() + time.toNanos());
  }

  public static void pauseUntil(long nanoTime) {
    while (nanoTime - System.nanoTime() > 0) {
      LockSupport.parkNanos(nanoTime - System.nanoTime());
    }
  }

  public static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
