package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;

class PostgresModelTest extends SqlModelProperties {
  PostgresModelTest() {
    super(SqlFixture.shared("postgres"));
  }
}
