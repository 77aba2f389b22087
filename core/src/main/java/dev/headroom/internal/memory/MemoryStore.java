package dev.headroom.internal.memory;

import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** A store in the heap. One lock orders all transactions and reads, and nobody holds it long. */
public final class MemoryStore implements CounterStore {
  private final Tables tables = new Tables();
  private final Lock lock = new ReentrantLock();

  @Override
  @SuppressWarnings("LockNotBeforeTry") // The transaction unlocks when it closes.
  public StoreTransaction begin(Duration lockWait) {
    lock.lock();
    return new MemoryTransaction(tables, lock::unlock);
  }

  @Override
  public <T> T read(Function<StoreReader, T> reads) {
    lock.lock();
    try {
      return reads.apply(tables);
    } finally {
      lock.unlock();
    }
  }
}
