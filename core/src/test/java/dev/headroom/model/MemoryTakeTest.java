package dev.headroom.model;

import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.CounterStore;

class MemoryTakeTest extends TakeProperties {
  private final CounterStore store = new MemoryStore();

  @Override
  protected CounterStore store() {
    return store;
  }
}
