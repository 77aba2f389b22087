package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.windows.RollingProperties;
import net.jqwik.api.PropertyDefaults;

/** jqwik makes an instance for each property, and closes it. */
@PropertyDefaults(tries = 3)
class PrimaryRollingTest extends RollingProperties<JdbiHeadroom> implements AutoCloseable {
  private final SqlFixture fixture = SqlFixture.primary();

  @Override
  protected SqlFixture fixture() {
    return fixture;
  }

  @Override
  public void close() {
    fixture.close();
  }
}
