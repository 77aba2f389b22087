package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;
import java.sql.SQLException;

class PrimaryUnitCountTest extends SqlUnitCountProperties {
  PrimaryUnitCountTest() throws SQLException {
    super(SqlFixture.primary());
  }
}
