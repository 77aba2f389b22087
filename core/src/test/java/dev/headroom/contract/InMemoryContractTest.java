package dev.headroom.contract;

class InMemoryContractTest extends StoreContract {
  InMemoryContractTest() {
    super(new MemoryFixture());
  }
}
