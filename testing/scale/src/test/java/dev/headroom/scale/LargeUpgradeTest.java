package dev.headroom.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The time of the upgrade from format 2 does not follow the ledger's size. */
class LargeUpgradeTest {
  /** Each query gives a number that changes when the server rewrites the table. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          mysql    | SELECT space FROM information_schema.innodb_tables WHERE name = 'headroom/headroom_ledger'
          mariadb  | SELECT space FROM information_schema.innodb_sys_tables WHERE name = 'headroom/headroom_ledger'
          postgres | SELECT pg_relation_filenode('headroom_ledger')
          """)
  void onAServer(String kind, String storage) {
    try (TestServer server = TestServer.start(kind)) {
      Jdbi database = Jdbi.create(server.url());
      storeAMillionRequests(server.url());
      List<Long> before = Sql.list(database, Long.class, storage);

      assertQuickUpgrade(kind, server.url());

      assertThat(Sql.list(database, Long.class, storage)).hasSize(1).isEqualTo(before);
    }
  }

  @Test
  void onH2(@TempDir Path folder) {
    String url = "jdbc:h2:" + folder.resolve("shop");
    try (Handle unusedButKeepsItOpen = Jdbi.open(url)) {
      storeAMillionRequests(url);
      assertQuickUpgrade("h2", url);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "postgres"})
  void eachOfManyBackordersGetsItsOwnDebt(String kind) {
    Counter item = Stock.named("warehouse").counter("console");
    try (TestServer server = TestServer.start(kind)) {
      try (Release old = new Release(server.url())) {
        old.backorder(item.name(), item.key(), 20_000);
      }
      long start = System.nanoTime();
      try (JdbiHeadroom headroom = JdbiHeadroom.builder(server.url()).installSchema().build()) {
        System.out.printf(
            "Converted 20,000 backorders on %s in %d ms%n",
            kind, Duration.ofNanos(System.nanoTime() - start).toMillis());

        headroom.restock("delivery", item.line(3)).orThrow();

        assertThat(Stream.of(0, 1, 2, 19_999))
            .map(
                i -> headroom.request("order-" + i).orElseThrow().claims().get(0).owed().intValue())
            .containsExactly(0, 1, 2, 2);
      }
    }
  }

  /** A thousand tenants each get a thousand copies of a deduction that 0.2.0 stored. */
  private static void storeAMillionRequests(String url) {
    try (Release old = new Release(url)) {
      old.writeLedger(Jdbi.create(url));
    }
    String ids =
        IntStream.range(1000, 2000).mapToObj(i -> "('order-" + i + "')").collect(joining(", "));
    try (Handle handle = Jdbi.open(url)) {
      handle.execute("CREATE TABLE ids AS SELECT subject FROM headroom_ledger WHERE FALSE");
      handle.execute("INSERT INTO ids VALUES " + ids);
      int stored = 0;
      for (int tenant = 1000; tenant < 2000; tenant++) {
        stored +=
            handle.execute(
                """
                INSERT INTO headroom_ledger (tenant, kind, subject, position, attempt, written_at, body)
                SELECT 'shop-%s', kind, ids.subject, position, attempt, written_at, body FROM ids, headroom_ledger l
                WHERE tenant = '' AND kind = 'R' AND l.subject = ? AND position = 0 AND attempt = 0
                """
                    .formatted(tenant),
                "joined".getBytes(UTF_8));
      }
      assertThat(stored).isEqualTo(1_000_000);
    }
  }

  private static void assertQuickUpgrade(String kind, String url) {
    long start = System.nanoTime();
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).installSchema().sweeper(false).build()) {
      Duration taken = Duration.ofNanos(System.nanoTime() - start);
      System.out.printf("Upgraded and started on %s in %d ms%n", kind, taken.toMillis());

      assertThat(taken).isLessThan(Duration.ofSeconds(10));
      assertThat(headroom.tenant("shop-1999").request("order-1999").orElseThrow().lines())
          .isEqualTo(headroom.request("joined").orElseThrow().lines());
    }
    Release.assertCannotStart(url);
  }
}
