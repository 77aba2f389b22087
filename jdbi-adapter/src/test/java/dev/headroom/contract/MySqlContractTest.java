package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;

class MySqlContractTest extends SqlStoreContract {
  MySqlContractTest() {
    super(SqlFixture.primary());
  }
}
