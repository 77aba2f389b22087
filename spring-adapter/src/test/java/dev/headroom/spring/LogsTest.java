package dev.headroom.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class LogsTest {
  private static final String TEXT = "a\r\nERROR forged\u2028\u001b[2J";
  private static final String ESCAPED = "a\\u000d\\u000aERROR forged\\u2028\\u001b[2J";

  @Test
  void warnsOfPostgreSqlWithoutSynchronousCommit() {
    String url = TestServer.shared("postgres").newDatabase() + "&options=-c%20synchronous_commit=";

    assertThat(warningsAtStart(url + "local"))
        .noneMatch(line -> line.contains("synchronous_commit"));
    assertThat(warningsAtStart(url + "off"))
        .singleElement()
        .asString()
        .startsWith("WARN")
        .contains("not durable", "synchronous_commit is off");
  }

  /** These settings are global, so the server is the test's own. */
  @ParameterizedTest
  @ValueSource(strings = {"mysql", "mariadb"})
  void warnsOfEachWeakSettingOfInnoDb(String kind) {
    try (TestServer server = TestServer.start(kind)) {
      JdbcTemplate admin = new JdbcTemplate(new DriverManagerDataSource(server.url()));
      assertThat(warningsAtStart(server.url())).isEmpty();

      admin.execute("SET GLOBAL sync_binlog = 0");
      assertThat(warningsAtStart(server.url()))
          .singleElement()
          .asString()
          .contains("sync_binlog is 0")
          .doesNotContain("innodb");

      admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
      assertThat(warningsAtStart(server.url()))
          .singleElement()
          .asString()
          .contains("innodb_flush_log_at_trx_commit is 2", "sync_binlog is 0");

      if (kind.equals("mariadb")) {
        admin.execute("SET GLOBAL innodb_flush_log_at_trx_commit = 3");
        assertThat(warningsAtStart(server.url())).isEmpty();
      }
    }
  }

  private static List<String> warningsAtStart(String url) {
    try (Logs logs = new Logs()) {
      JdbiHeadroom.builder(url).installSchema().sweeper(false).build().close();
      return logs.lines.stream().filter(line -> line.contains("durable")).toList();
    }
  }

  @Test
  void usersTextCannotBeginALineInALogOrAMessage() throws InterruptedException {
    AtomicBoolean broken = new AtomicBoolean();
    Counter counter =
        Limit.named(TEXT)
            .of(
                unused -> {
                  if (broken.get()) {
                    throw new IllegalStateException("on purpose");
                  }
                  return 5;
                })
            .refreshedEvery(Duration.ofMillis(1))
            .counter(TEXT);
    try (Logs logs = new Logs();
        StoreHeadroom headroom = Headroom.inMemory()) {
      headroom.reserve(TEXT, Duration.ofMinutes(1), counter.line(1)).orThrow();
      broken.set(true);
      Thread.sleep(5);
      Line other = Stock.named("warehouse").counter("shoes").line(1);

      for (Runnable call :
          List.<Runnable>of(
              () -> headroom.deduct("big", counter.line(6)).orThrow(),
              () -> headroom.deduct(TEXT, counter.line(1)).orThrow(),
              () -> headroom.settle(TEXT, other).orThrow(),
              () -> headroom.confirm(TEXT, other).orThrow())) {
        assertThatThrownBy(call::run).message().contains(ESCAPED).doesNotContain("\n");
      }
      for (int tries = 0; tries < 1_000 && logs.lines.isEmpty(); tries++) {
        Thread.sleep(10);
      }
      assertThat(logs.lines)
          .anyMatch(line -> line.contains(ESCAPED))
          .noneMatch(line -> line.contains("\n"));
    }
  }
}
