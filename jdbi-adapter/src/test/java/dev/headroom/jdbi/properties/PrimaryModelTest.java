package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;

class PrimaryModelTest extends SqlModelProperties {
  PrimaryModelTest() {
    super(SqlFixture.primary());
  }
}
