package dev.headroom.bench.driver;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Random request ids. {@code UUID.randomUUID} would measure its lock on a secure generator. */
public final class Ids {
  private Ids() {}

  public static String next() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }
}
