package dev.headroom.contract;

import dev.headroom.jdbi.SqlFixture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

class MySqlContractTest extends SqlStoreContract {
  MySqlContractTest() {
    super(SqlFixture.primary());
  }

  /** Left to the matrix, which runs this class on the other servers too. */
  @Tag("matrix")
  @Nested
  class Async extends ThroughAsync {}
}
