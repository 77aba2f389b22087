package dev.headroom.spi;

import java.time.Duration;
import java.util.function.Function;

/**
 * Where counters, requests, holds and history are kept. A store makes no business decision but
 * {@link StoreTransaction#take}, and reports every failure as a {@link StoreException}. The default
 * tenant is the empty string.
 */
public interface CounterStore extends AutoCloseable {
  /**
   * Begins a transaction in which each statement sees all that was committed before it.
   *
   * @param tenant the only tenant that it will touch
   * @param patience how long a statement may wait for a lock; a store that cannot keep a patience
   *     under a second for its writes must still keep it for the {@code lock} methods
   */
  StoreTransaction begin(String tenant, Duration patience);

  /** Runs reads that take no locks. They need not share a snapshot. */
  <T> T read(Function<StoreReader, T> reads);

  /** Called when the engine that was started on this store closes. */
  @Override
  default void close() {}
}
