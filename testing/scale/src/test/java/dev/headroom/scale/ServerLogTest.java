package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testservers.TestServer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
      List<String> alarms =
          IntStream.range(linesOfItsOwn, log.size())
              .filter(line -> ALARM.matcher(log.get(line)).find())
              .mapToObj(line -> withItsStatement(log.subList(line, log.size())))
              .toList();
      // On a busy machine a batch may give up on the other instance's lock, which PostgreSQL logs.
      assertThat(alarms)
          .allMatch(
              entry ->
                  entry.matches(".*(lock timeout|could not obtain lock).*Headroom: harmless.*"))
          .hasSizeLessThanOrEqualTo(kind.equals("postgres") ? 10 : 0);
    }
  }

  private static String withItsStatement(List<String> fromAlarm) {
    return fromAlarm.get(0)
        + fromAlarm.stream()
            .limit(3)
            .filter(line -> line.contains("STATEMENT:"))
            .findFirst()
            .orElse("");
  }
}
