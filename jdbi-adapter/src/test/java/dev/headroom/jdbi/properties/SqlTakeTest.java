package dev.headroom.jdbi.properties;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.jdbi.internal.connection.Connections;
import dev.headroom.jdbi.internal.connection.Database;
import dev.headroom.jdbi.internal.connection.OwnPool;
import dev.headroom.jdbi.internal.connection.OwnStore;
import dev.headroom.jdbi.internal.connection.Pipelines;
import dev.headroom.model.TakeProperties;
import dev.headroom.spi.CounterStore;
import java.time.Duration;
import java.util.function.Supplier;
import net.jqwik.api.Group;

/** The parity properties on every database, statement by statement and in one string. */
@SuppressWarnings("ClassCanBeStatic") // A group of jqwik must be an inner class.
class SqlTakeTest {
  /** jqwik makes an instance for each property, and closes it. */
  abstract static class OnDatabase extends TakeProperties implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final SqlFixture fixture;
    private final CounterStore store;

    OnDatabase(SqlFixture fixture, boolean inOneString) {
      this.fixture = fixture;
      Supplier<HikariDataSource> newPool =
          () -> {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(fixture.url());
            pool.setMaximumPoolSize(10);
            return pool;
          };
      HikariDataSource own = inOneString ? newPool.get() : null;
      Database database =
          Database.open(
              inOneString
                  ? OwnPool.of(own, TIMEOUT)
                  : new Connections(fixture.dataSource(), TIMEOUT),
              false);
      store =
          new OwnStore(
              database,
              inOneString ? Pipelines.splitFrom(own, newPool, database, TIMEOUT) : null,
              TIMEOUT);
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

  @Group
  class Primary extends OnDatabase {
    Primary() {
      super(SqlFixture.primary(), false);
    }
  }

  @Group
  class PrimaryInOneString extends OnDatabase {
    PrimaryInOneString() {
      super(SqlFixture.primary(), true);
    }
  }

  @Group
  class MariaDb extends OnDatabase {
    MariaDb() {
      super(SqlFixture.shared("mariadb"), false);
    }
  }

  @Group
  class MariaDbInOneString extends OnDatabase {
    MariaDbInOneString() {
      super(SqlFixture.shared("mariadb"), true);
    }
  }

  @Group
  class Postgres extends OnDatabase {
    Postgres() {
      super(SqlFixture.shared("postgres"), false);
    }
  }

  @Group
  class PostgresInOneString extends OnDatabase {
    PostgresInOneString() {
      super(SqlFixture.shared("postgres"), true);
    }
  }

  @Group
  class H2 extends OnDatabase {
    H2() {
      super(DatabaseKind.H2.newFixture(), false);
    }
  }
}
