package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;

class PostgreSqlContractTest extends SqlStoreContract {
  PostgreSqlContractTest() {
    super(SqlFixture.shared("postgres"));
  }
}
