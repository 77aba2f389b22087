package dev.headroom.jdbi.properties;

import dev.headroom.jdbi.SqlFixture;
import dev.headroom.jdbi.internal.connection.Connections;
import dev.headroom.jdbi.internal.connection.Database;
import dev.headroom.jdbi.internal.connection.OwnStore;
import dev.headroom.model.TakeProperties;
import dev.headroom.spi.CounterStore;
import java.time.Duration;

/** jqwik makes an instance for each property, and closes it. */
abstract class SqlTakeProperties extends TakeProperties implements AutoCloseable {
  private final SqlFixture fixture;
  private final CounterStore store;

  SqlTakeProperties(SqlFixture fixture) {
    this.fixture = fixture;
    Database database =
        Database.open(new Connections(fixture.dataSource(), Duration.ofMinutes(1)), false);
    this.store = new OwnStore(database, null, Duration.ofMinutes(2));
  }

  @Override
  protected CounterStore store() {
    return store;
  }

  @Override
  public void close() {
    store.close();
    fixture.close();
  }
}
