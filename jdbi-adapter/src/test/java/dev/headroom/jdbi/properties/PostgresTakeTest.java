package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;

class PostgresTakeTest extends SqlTakeProperties {
  PostgresTakeTest() {
    super(SqlFixture.shared("postgres"));
  }
}
