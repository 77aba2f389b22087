package dev.headroom.scale;

import dev.headroom.contract.JoinableStoreContract;

/** The whole contract, on two shards behind ShardingSphere-JDBC. */
class ShardedContractTest extends JoinableStoreContract {
  ShardedContractTest() {
    super(new Shards());
  }
}
