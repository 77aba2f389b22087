package dev.headroom.contract;

import org.junit.jupiter.api.Nested;

class InMemoryContractTest extends StoreContract {
  InMemoryContractTest() {
    super(new MemoryFixture());
  }

  @Nested
  class Async extends ThroughAsync {}
}
