package dev.headroom.jdbi.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.contract.Events;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** What stands between Headroom and the server, or interferes with its statements. */
class ProxiesTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void trustsTheServersVersionOverTheHandshakesAndSetsNoUserVariable(DatabaseKind kind) {
    List<String> statements = new CopyOnWriteArrayList<>();
    DataSource recorded =
        ProxyDataSourceBuilder.create(new DriverManagerDataSource(kind.newDatabase()))
            .afterQuery((execution, queries) -> queries.forEach(q -> statements.add(q.getQuery())))
            .build();

    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(announcing(DataSource.class, recorded)).installSchema().build()) {
      statements.clear();
      headroom.restock("delivery", SHOES.line(5)).orThrow();
      headroom.deduct("order", SHOES.line(1)).orThrow();
      assertThat(headroom.balance(SHOES).available()).isEqualTo("4");
    }

    assertThat(statements)
        .anyMatch(sql -> sql.startsWith("SET "))
        .noneMatch(sql -> sql.replace("@@", "").contains("@"));
  }

  @Test
  void saysWhyItRefusesAReplicationUrl() {
    String url =
        DatabaseKind.MYSQL
            .newDatabase()
            .replaceFirst("jdbc:mysql://([^/]+)", "jdbc:mysql:replication://$1,$1");

    assertThatThrownBy(() -> JdbiHeadroom.builder(url).installSchema().build())
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("jdbc:mysql:replication:");
  }

  @Test
  void aStatementThatPostgreSqlCancelsIsTriedAgainLikeAnyTimeout() throws SQLException {
    String url = DatabaseKind.POSTGRES.newDatabase();
    JdbiHeadroom.builder(url).installSchema().build().close();
    try (Connection connection = new DriverManagerDataSource(url).getConnection()) {
      Jdbi.create(connection)
          .useHandle(
              handle -> {
                handle.execute("CREATE SEQUENCE tries");
                handle.execute(
                    "CREATE FUNCTION cancel_once() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN IF"
                        + " nextval(''tries'') = 1 THEN PERFORM pg_cancel_backend(pg_backend_pid());"
                        + " PERFORM pg_sleep(10); END IF; RETURN NULL; END'");
                handle.execute(
                    "CREATE TRIGGER cancel BEFORE INSERT ON headroom_counter"
                        + " EXECUTE FUNCTION cancel_once()");
              });
    }
    Events events = new Events();

    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).listener(events).build()) {
      assertThat(headroom.restock("delivery", SHOES.line(5)).isApplied()).isTrue();
    }

    assertThat(events.retries()).containsOnly(RetryCause.LOCK_WAIT);
  }

  /** Reports the version that ProxySQL long announced for every server. */
  private static <T> T announcing(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            ProxiesTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object result = method.invoke(real, arguments);
              return switch (method.getName()) {
                case "getConnection" -> announcing(Connection.class, (Connection) result);
                case "getMetaData" -> announcing(DatabaseMetaData.class, (DatabaseMetaData) result);
                case "getDatabaseProductVersion" -> "5.5.30";
                default -> result;
              };
            }));
  }
}
