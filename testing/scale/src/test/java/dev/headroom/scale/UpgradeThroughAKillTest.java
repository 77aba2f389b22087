package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.NotAppliedException;
import dev.headroom.SchemaException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SecondFormatChecks;
import dev.headroom.testservers.TestServer;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The server gets SIGKILL when one table has been changed and another has not. */
@ParameterizedClass
@ValueSource(strings = {"mysql", "mariadb", "postgres"})
class UpgradeThroughAKillTest extends SecondFormatChecks {
  @Parameter private String kind;
  @AutoClose private TestServer server;

  @Override
  protected JdbiHeadroom.Builder onStoredData() {
    server = TestServer.start(kind);
    String url = server.url();
    try (Release old = new Release(url)) {
      old.writeLedger(Jdbi.create(url));
    }
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      JdbiHeadroom.Builder upgrading = JdbiHeadroom.builder(killingAtSecondRename(pool));
      assertThatThrownBy(upgrading.installSchema()::build).isInstanceOf(NotAppliedException.class);
    }
    server.restart();

    assertThatThrownBy(JdbiHeadroom.builder(url)::build)
        .as("a node must not serve half a schema")
        .isInstanceOf(SchemaException.class);
    return JdbiHeadroom.builder(url).installSchema();
  }

  private DataSource killingAtSecondRename(DataSource real) {
    AtomicInteger renames = new AtomicInteger();
    return ProxyDataSourceBuilder.create(real)
        .beforeQuery(
            (execution, queries) -> {
              if (queries.get(0).getQuery().contains("RENAME COLUMN")
                  && renames.incrementAndGet() == 2) {
                server.kill();
              }
            })
        .build();
  }
}
