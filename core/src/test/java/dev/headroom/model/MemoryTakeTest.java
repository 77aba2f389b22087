package dev.headroom.model;

import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.CounterStore;

class MemoryTakeTest extends TakeProperties {
  @Override
  protected CounterStore store() {
    return new MemoryStore();
  }
}
