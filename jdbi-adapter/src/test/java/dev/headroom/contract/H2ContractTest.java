package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;

class H2ContractTest extends SqlStoreContract {
  H2ContractTest() {
    super(SqlFixture.h2());
  }
}
