package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;
import java.sql.SQLException;

class PostgresUnitCountTest extends SqlUnitCountProperties {
  PostgresUnitCountTest() throws SQLException {
    super(SqlFixture.shared("postgres"));
  }
}
