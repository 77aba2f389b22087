package dev.headroom.scale;

import dev.headroom.contract.JoinableStoreContract;

/** The whole contract, on a Galera cluster with one writing node. */
class GaleraContractTest extends JoinableStoreContract {
  GaleraContractTest() {
    super(new Cluster());
  }
}
