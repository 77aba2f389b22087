package dev.headroom.internal.engine;

import dev.headroom.internal.transaction.Failures;
import dev.headroom.spi.CounterStore;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.TransactionEnd;
import java.util.function.Function;

/** Where a view's calls go: which tenant, and on its own or in a caller's transaction. */
record Scope(String tenant, CounterStore store, Runner runner, boolean joined, TransactionEnd end) {
  Scope forTenant(String tenant) {
    return new Scope(tenant, store, runner, joined, end);
  }

  <T> T read(Function<StoreReader, T> reads) {
    return Failures.read(store, joined, reads);
  }
}
