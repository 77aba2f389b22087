package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.NotAppliedException;
import dev.headroom.SchemaException;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.FirstFormatChecks;
import dev.headroom.jdbi.format.OldDatabase;
import dev.headroom.jdbi.format.SecondFormatChecks;
import dev.headroom.testservers.TestServer;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The server gets SIGKILL twice in one upgrade: when half of the schema has been changed, and when
 * half of the data has been copied or converted.
 */
@ParameterizedClass
@ValueSource(strings = {"mysql", "mariadb", "postgres"})
class UpgradeThroughKillsTest {
  @Parameter private String kind;
  @AutoClose private TestServer server;

  @Nested
  class FromFormat1 extends FirstFormatChecks {
    @Override
    protected JdbiHeadroom.Builder onStoredData() {
      server = TestServer.start(kind);
      new OldDatabase(DatabaseKind.valueOf(kind.toUpperCase(Locale.ROOT)), server.url())
          .fillInFormat1();
      return afterKills("CREATE TABLE IF NOT EXISTS headroom_hold");
    }
  }

  @Nested
  class FromFormat2 extends SecondFormatChecks {
    @Override
    protected JdbiHeadroom.Builder onStoredData() {
      server = TestServer.start(kind);
      try (Release old = new Release(server.url())) {
        old.writeLedger(Jdbi.create(server.url()));
      }
      return afterKills("RENAME COLUMN limit_at");
    }
  }

  private JdbiHeadroom.Builder afterKills(String inTheSchemaChange) {
    upgradeUntilKilledAt(inTheSchemaChange);
    assertThatThrownBy(JdbiHeadroom.builder(server.url())::build)
        .as("an instance must not serve half a schema")
        .isInstanceOf(SchemaException.class);
    // Both upgrades write the counters first.
    upgradeUntilKilledAt("INSERT INTO headroom_ledger");
    return JdbiHeadroom.builder(server.url());
  }

  private void upgradeUntilKilledAt(String statement) {
    AtomicBoolean killed = new AtomicBoolean();
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(server.url());
      DataSource killing =
          ProxyDataSourceBuilder.create(pool)
              .beforeQuery(
                  (execution, queries) -> {
                    if (queries.get(0).getQuery().contains(statement) && !killed.getAndSet(true)) {
                      server.kill();
                    }
                  })
              .build();
      assertThatThrownBy(JdbiHeadroom.builder(killing).installSchema()::build)
          .isInstanceOf(NotAppliedException.class);
    }
    assertThat(killed).isTrue();
    server.restart();
  }
}
