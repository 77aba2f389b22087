package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.ModelProperties;
import net.jqwik.api.PropertyDefaults;

/** jqwik makes an instance for each property, and closes it. */
@PropertyDefaults(tries = 9)
abstract class SqlModelProperties extends ModelProperties<JdbiHeadroom> implements AutoCloseable {
  private final SqlFixture fixture;

  SqlModelProperties(SqlFixture fixture) {
    this.fixture = fixture;
  }

  @Override
  protected SqlFixture fixture() {
    return fixture;
  }

  @Override
  public void close() {
    fixture.close();
  }
}
