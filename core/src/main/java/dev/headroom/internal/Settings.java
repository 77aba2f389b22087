package dev.headroom.internal;

import dev.headroom.HeadroomListener;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What {@code HeadroomBuilder} collected and checked. */
public record Settings(
    Clock clock,
    Duration timeout,
    int queueCapacity,
    int maxBatchSize,
    int maxTransactions,
    boolean sweeper,
    Duration sweepInterval,
    int sweepChunk,
    @Nullable Duration retention,
    @Nullable Executor executor,
    BooleanSupplier callersTransaction,
    HeadroomListener listener) {

  public long now() {
    return Micros.of(clock.instant());
  }
}
