package dev.headroom.spi;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where counters, requests, holds and history are kept. A store makes no business decision but
 * {@link WriteSet.Take}, and reports every failure as a {@link StoreException}.
 */
public interface CounterStore extends AutoCloseable {
  /**
   * Begins a transaction in which each statement sees all that was committed before it.
   *
   * @param lockWait about how long a statement may wait for a lock
   */
  StoreTransaction begin(Duration lockWait);

  /** Runs reads that take no locks. They need not share a snapshot. */
  <T> T read(Function<StoreReader, T> reads);

  /**
   * Returns why the store can commit nothing at present, if it knows. Calls that time out name that
   * as their cause. It must not block.
   */
  default Optional<StoreException> outage() {
    return Optional.empty();
  }

  /** Returns whether each transaction must stay within one tenant. */
  default boolean isSharded() {
    return false;
  }

  /**
   * Erases whatever the store keeps outside its tables, and returns how many rows that was.
   *
   * @param series the tenant's counters, in every window; null for the whole tenant
   */
  default long forgetElsewhere(String tenant, @Nullable Set<CounterId> series) {
    return 0;
  }

  /** Called when the engine that was started on this store closes. */
  @Override
  default void close() {}
}
