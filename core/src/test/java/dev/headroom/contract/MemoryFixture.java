package dev.headroom.contract;

import dev.headroom.HeadroomBuilder;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.CounterStore;
import java.util.function.Consumer;

/** The store behind {@code Headroom.inMemory()}. */
public final class MemoryFixture implements StoreFixture<StoreHeadroom> {
  private CounterStore store = new MemoryStore();

  @Override
  public void empty() {
    store = new MemoryStore();
  }

  @Override
  public StoreHeadroom start(Consumer<HeadroomBuilder<?>> settings) {
    StoreHeadroom.Builder builder = StoreHeadroom.builder(store);
    settings.accept(builder);
    return builder.build();
  }
}
