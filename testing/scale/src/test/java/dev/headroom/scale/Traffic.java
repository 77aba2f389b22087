package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.SecondLedger;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** What a healthy application does with Headroom. No call may fail. */
final class Traffic {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int CALLERS = 8;
  private static final int ROUNDS = 40;
  static final int ORDERS = CALLERS * ROUNDS;

  private static final Stock WAREHOUSE = Stock.named("warehouse");
  static final Counter SHOES = WAREHOUSE.counter("shoes");
  private static final Counter SCARCE = WAREHOUSE.counter("scarce");
  private static final Limit DAILY = Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(5);
  static final String TENANT = "live";

  private static final BatchWriter<String> ORDER_WRITER =
      (connection, applied) -> {
        try (PreparedStatement insert =
            connection.prepareStatement("INSERT INTO shop_order (id) VALUES (?)")) {
          for (BatchWriter.Entry<String> order : applied) {
            insert.setString(1, order.value());
            insert.addBatch();
          }
          insert.executeBatch();
        }
      };

  private Traffic() {}

  /** The application's own table. Its name sorts after Headroom's, so a dump reaches it last. */
  static void createOrderTable(String url) {
    Jdbi.create(url)
        .useHandle(h -> h.execute("CREATE TABLE shop_order (id VARCHAR(40) PRIMARY KEY)"));
  }

  static void install(String url) {
    JdbiHeadroom.builder(url).installSchema().sweeper(false).build().close();
  }

  /** Every operation, into every state. The database must have no counters. */
  static void everyOperation(String url) {
    SecondLedger.write(JdbiHeadroom.builder(url), Jdbi.create(url));
  }

  /** Two instances share counters and ids, in every way to call, and then read and clear up. */
  static void fromTwoInstances(String url) {
    try (JdbiHeadroom first = JdbiHeadroom.builder(url).build();
        JdbiHeadroom second = JdbiHeadroom.builder(url).build()) {
      List<JdbiHeadroom> nodes = List.of(first.tenant(TENANT), second.tenant(TENANT));
      nodes.get(0).restock("delivery", List.of(SHOES.line(100_000), SCARCE.line(50))).orThrow();
      Crowd.run(
          CALLERS,
          caller -> {
            for (int round = 0; round < ROUNDS; round++) {
              shop(nodes.get(caller % 2), caller + "-" + round, round);
            }
          });
      assertThat(nodes.get(1).level(SHOES).balance().used()).isEqualTo("" + (4 * ORDERS + ROUNDS));
      read(nodes.get(0));
      clearUp(second);
    }
  }

  private static void shop(JdbiHeadroom node, String id, int round) {
    node.with(ORDER_WRITER, id).deduct("order-" + id, SHOES.line(1)).orThrow();
    node.async().deduct("async-" + id, SHOES.line(1)).join().orThrow();
    node.inTransaction((connection, h) -> h.deduct("joined-" + id, SHOES.line(1)).orThrow());
    node.reserve("hold-" + id, HOUR, SHOES.line(1)).orThrow();
    if (round % 2 == 0) {
      node.confirm("hold-" + id).orThrow();
    }
    // All callers race for one id, for a new counter and for the last units.
    node.deduct("repeated-" + round, SHOES.line(1)).orThrow();
    var unused = node.consume(DAILY.counter("buyer-" + round).line(1));
    unused = node.deduct("scarce-" + id, SCARCE.line(1));
  }

  private static void read(Headroom node) {
    assertThat(node.level(SHOES, Instant.EPOCH).onHand()).isZero();
    assertThat(node.lots(SHOES)).isEmpty();
    assertThat(node.check(SCARCE.line(1))).hasSize(1);
    assertThat(node.request("delivery")).isPresent();
    assertThat(node.history(SHOES, 0, 10)).hasSize(10);
    assertThat(node.changes("", 10)).hasSize(10);
    assertThat(node.openHolds(SHOES, "", 10)).hasSize(10);
    assertThat(node.rejections(SCARCE, "", 10)).hasSize(10);
    assertThat(node.list(WAREHOUSE, "", 10)).hasSize(2);
  }

  private static void clearUp(JdbiHeadroom node) {
    node.tenant("leaving")
        .reserve("brief", Duration.ofMillis(1), DAILY.counter("a").line(1))
        .orThrow();
    node.maintenance().sweep();
    assertThat(node.tenant(TENANT).forget(SCARCE)).isPositive();
    assertThat(node.maintenance().forgetTenant("leaving")).isPositive();
    assertThat(node.maintenance().reconcile().drifts()).isEmpty();
  }
}
