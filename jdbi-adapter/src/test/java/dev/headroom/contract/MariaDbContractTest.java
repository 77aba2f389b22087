package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;

class MariaDbContractTest extends SqlStoreContract {
  MariaDbContractTest() {
    super(SqlFixture.shared("mariadb"));
  }
}
