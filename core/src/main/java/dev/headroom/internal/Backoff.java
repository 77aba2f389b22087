package dev.headroom.internal;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/**
 * The pause before a retry: random, so that competing transactions do not collide again, and
 * growing up to a cap.
 */
public final class Backoff {
  private Backoff() {}

  public static void pause(int failures, Duration cap) {
    LockSupport.parkNanos(nanos(failures, cap, ThreadLocalRandom.current()));
  }

  public static long nanos(int failures, Duration cap, RandomGenerator random) {
    long ceiling =
        Math.min(cap.toNanos(), Duration.ofMillis(1).toNanos() << Math.min(failures, 20));
    return random.nextLong(ceiling);
  }
}
