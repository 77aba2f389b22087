package dev.headroom.internal;

import dev.headroom.HeadroomListener;
import java.time.Clock;
import java.time.Duration;

/** Settings for parts that are tested without an engine. */
public final class TestSettings {
  public static final Duration TIMEOUT = Duration.ofSeconds(2);

  private TestSettings() {}

  public static Settings of(Clock clock, int queueCapacity, int maxBatchSize, int maxTransactions) {
    return new Settings(
        clock,
        TIMEOUT,
        queueCapacity,
        maxBatchSize,
        maxTransactions,
        false,
        Duration.ofSeconds(1),
        1,
        null,
        null,
        () -> false,
        new HeadroomListener() {});
  }
}
