package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.format.OldDatabase;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A replica with the server's own replication, which runs from before Headroom arrives. */
class ReplicaTest {
  @ParameterizedTest
  @CsvSource({"mysql, MYSQL", "mariadb, MARIADB", "postgres, POSTGRES"})
  void itKeepsUpThroughInstallUpgradesAndTraffic(String server, DatabaseKind kind) {
    try (TestServer source = TestServer.start(server);
        TestServer replica = replicaOf(source, server, kind)) {
      String fresh = source.newDatabase();
      Traffic.install(fresh);
      Traffic.everyOperation(fresh);
      String first = new OldDatabase(kind, source.newDatabase()).fillInFormat1().url();
      String second = new OldDatabase(kind, source.newDatabase()).fillInFormat2().url();

      for (String url : List.of(fresh, first, second)) {
        Traffic.install(url);
        Traffic.createOrderTable(url);
        Traffic.fromTwoInstances(url);

        Map<String, List<String>> expected = Contents.of(url);
        assertThat(expected.get("shop_order")).hasSize(Traffic.ORDERS);
        String copy =
            url.replace(
                ":" + new Address(url).port() + "/", ":" + new Address(replica.url()).port() + "/");
        await()
            .atMost(Duration.ofMinutes(2))
            .ignoreExceptions()
            .untilAsserted(
                () -> assertThat(Contents.of(copy)).as("%s", replica.log()).isEqualTo(expected));
      }
    }
  }

  private static TestServer replicaOf(TestServer source, String server, DatabaseKind kind) {
    Address at = new Address(source.url());
    if (kind == DatabaseKind.POSTGRES) {
      return TestServer.start(server, "--", "--primary_conninfo=" + at.conninfo());
    }
    String status = kind == DatabaseKind.MYSQL ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    Map<String, Object> log =
        Jdbi.create(at.url()).withHandle(h -> h.select(status).mapToMap().one());
    String follow =
        "TO SOURCE_HOST = '%s', SOURCE_PORT = %s, SOURCE_USER = '%s', SOURCE_PASSWORD = '%s', SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %s"
            .formatted(
                at.host(),
                at.port(),
                at.user(),
                at.password(),
                log.get("file"),
                log.get("position"));
    TestServer replica = TestServer.start(server, "--", "--server-id=2");
    Sql.run(
        replica.url(),
        kind == DatabaseKind.MYSQL
            ? "CHANGE REPLICATION SOURCE " + follow + ", GET_SOURCE_PUBLIC_KEY = 1; START REPLICA"
            : "CHANGE MASTER " + follow.replace("SOURCE_", "MASTER_") + "; START REPLICA");
    return replica;
  }
}
