package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testservers.TestServer;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whoever watches the server's error log must not be alarmed by a healthy application. */
class ServerLogTest {
  private static final Pattern ALARM =
      Pattern.compile("(?i)\\[(error|warning)]|\\b(error|warning|fatal):");

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb", "postgres"})
  void healthyTrafficRaisesNoAlarm(String kind) {
    try (TestServer server = TestServer.start(kind)) {
      Traffic.createOrderTable(server.url());
      int linesOfItsOwn = server.log().size();

      Traffic.install(server.url());
      Traffic.everyOperation(server.url());
      Traffic.fromTwoInstances(server.url());

      List<String> log = server.log();
      List<String> alarms = log.stream().skip(linesOfItsOwn).filter(ALARM.asPredicate()).toList();
      // A batch in one round trip can only stop itself by an error, which PostgreSQL logs.
      assertThat(alarms)
          .allMatch(line -> line.contains("Headroom: harmless"))
          .hasSizeLessThanOrEqualTo(kind.equals("postgres") ? 10 : 0);
    }
  }
}
