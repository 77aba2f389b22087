package dev.headroom.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The pause before a retry: random, so that rivals do not meet again, and growing to a cap. */
public final class Backoff {
  private Backoff() {}

  public static void pause(int failures, Duration cap) {
    long ceiling =
        Math.min(cap.toNanos(), Duration.ofMillis(1).toNanos() << Math.min(failures, 20));
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(ceiling));
  }
}
