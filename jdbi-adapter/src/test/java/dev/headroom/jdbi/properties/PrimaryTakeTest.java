package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;

class PrimaryTakeTest extends SqlTakeProperties {
  PrimaryTakeTest() {
    super(SqlFixture.primary());
  }
}
