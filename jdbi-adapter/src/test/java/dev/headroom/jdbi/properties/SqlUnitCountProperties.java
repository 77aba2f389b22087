package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.units.Caller;
import dev.headroom.model.units.UnitCountProperties;
import java.sql.SQLException;
import java.util.Optional;
import net.jqwik.api.PropertyDefaults;

/** jqwik makes an instance for each property, and closes it. */
@PropertyDefaults(tries = 10)
abstract class SqlUnitCountProperties extends UnitCountProperties<JdbiHeadroom>
    implements AutoCloseable {
  private final SqlFixture fixture;
  private final JdbcCaller caller;

  SqlUnitCountProperties(SqlFixture fixture) throws SQLException {
    this.fixture = fixture;
    this.caller = new JdbcCaller(fixture);
  }

  @Override
  protected SqlFixture fixture() {
    return fixture;
  }

  @Override
  protected Optional<Caller<JdbiHeadroom>> caller() {
    return Optional.of(caller);
  }

  @Override
  public void close() throws SQLException {
    try (fixture) {
      caller.close();
    }
  }
}
