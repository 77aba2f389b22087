package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;
import org.junit.jupiter.api.Nested;

class MySqlContractTest extends SqlStoreContract {
  MySqlContractTest() {
    super(SqlFixture.primary());
  }

  /** The matrix runs this class on the other servers too. */
  @Nested
  class Async extends ThroughAsync {}
}
