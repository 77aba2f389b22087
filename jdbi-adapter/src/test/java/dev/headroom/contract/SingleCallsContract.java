package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Transactions of one call each never deadlock with each other. The callers roll back on a
 * rejection, as one does that calls {@code orThrow()}.
 */
abstract class SingleCallsContract extends SqlTopic {

  private static final int ROUNDS = 12;
  private static final int CALLERS = 8;

  private final List<Connection> callers = new ArrayList<>();
  private List<JdbiHeadroom> nodes;

  SingleCallsContract(SqlFixture fixture) {
    super(fixture);
  }

  @BeforeEach
  void connect() throws SQLException {
    nodes = List.of(jdbi, (JdbiHeadroom) anotherNode());
    for (int i = 0; i < CALLERS; i++) {
      callers.add(begin());
    }
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"DEDUCT", "RESERVE"})
  void onANewWindowWhoseFirstCallerMayRollBack(Operation operation) {
    for (int round = 0; round < ROUNDS; round++) {
      Counter fresh = SPEND.of(100).counter("m-" + round);

      List<Outcome> outcomes =
          Race.of(
              CALLERS,
              i -> {
                String id = fresh.key() + "/" + i;
                Line line = fresh.line(i < CALLERS / 2 ? 150 : 10);
                return joined(
                    i,
                    tx ->
                        operation == Operation.DEDUCT
                            ? tx.deduct(id, line)
                            : tx.reserve(id, TTL, line));
              });

      assertThat(outcomes).filteredOn(Outcome::isApplied).hasSize(CALLERS / 2);
      assertUsed(fresh, 40);
    }
  }

  @Test
  void onAnItemThatWasNeverReceived() {
    for (int round = 0; round < ROUNDS; round++) {
      Counter fresh = WAREHOUSE.counter("sku-" + round);

      List<Outcome> outcomes =
          Race.of(CALLERS, i -> joined(i, tx -> tx.deduct(fresh.key() + "/" + i, fresh.line(1))));

      outcomes.forEach(outcome -> rejected(Reason.INSUFFICIENT, outcome));
    }
  }

  @Test
  void onStockThatIsInOneExpiredHold() {
    for (int round = 0; round < ROUNDS; round++) {
      Counter item = WAREHOUSE.counter("sku-" + round);
      holdUntilExpired(item.key(), item.line(4));

      Race.of(4, i -> applied(joined(i, tx -> tx.deduct(item.key() + "/" + i, item.line(1)))));

      assertUsed(item, 4);
    }
  }

  @Test
  void onTheCountersOfOneExpiredHoldWhileItIsReleasedAndSwept() {
    for (int round = 0; round < ROUNDS; round++) {
      String cart = "cart-" + round;
      List<Counter> items =
          List.of(WAREHOUSE.counter("a-" + round), WAREHOUSE.counter("b-" + round));
      holdUntilExpired(cart, items.get(0).line(2), items.get(1).line(2));

      Race.of(
          6,
          i ->
              switch (i) {
                case 4 -> joined(i, tx -> tx.release(cart)).orThrow();
                case 5 -> headroom.maintenance().sweep();
                default ->
                    applied(joined(i, tx -> tx.deduct(cart + "/" + i, items.get(i / 2).line(1))));
              });

      items.forEach(item -> assertUsed(item, 2));
    }
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"REFUND", "ADJUST", "CANCEL"})
  void onOneStepThatIsSentJoinedAndOnItsOwn(Operation step) {
    receive(HATS.line(1_000));
    // The fault that this guards against struck only one call in 25.
    int rounds = 2 * ROUNDS;
    for (int round = 0; round < rounds; round++) {
      String original = "original-" + round;
      // Ids are locked in an order, so the step's sorts before the original's and after it.
      String id = (round % 4 == 0 ? "step-" : "a-step-") + round;
      applied(
          step == Operation.ADJUST
              ? headroom.reserve(original, TTL, HATS.line(2))
              : headroom.deduct(original, HATS.line(2)));
      Function<Headroom, Outcome> call =
          on ->
              switch (step) {
                case REFUND -> on.refund(id, original, HATS.line(1));
                case ADJUST -> on.adjust(id, original, HATS.line(1));
                default -> on.cancel(original);
              };

      List<Outcome> outcomes =
          Race.of(CALLERS, i -> i < CALLERS / 2 ? joined(i, call) : call.apply(nodes.get(i % 2)));

      assertThat(outcomes).allMatch(Outcome::isApplied).filteredOn(o -> !o.replayed()).hasSize(1);
    }
    assertUsed(HATS, step == Operation.CANCEL ? 0 : rounds);
  }

  @Test
  void onANewWindowWhileTheCallersHoldEveryConnectionOfThePool() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(fixture.url());
      pool.setMaximumPoolSize(4);
      try (JdbiHeadroom starved = JdbiHeadroom.builder(pool).clock(clock).sweeper(false).build();
          Connection a = pool.getConnection();
          Connection b = pool.getConnection();
          Connection c = pool.getConnection();
          Connection d = pool.getConnection()) {
        List<Connection> all = List.of(a, b, c, d);
        for (Connection connection : all) {
          connection.setAutoCommit(false);
        }
        long began = System.nanoTime();
        for (int round = 0; round < 4; round++) {
          Counter fresh = SPEND.of(100).counter("m-" + round);

          Race.of(
              all.size(),
              i ->
                  transact(
                      starved,
                      all.get(i),
                      tx -> tx.deduct(fresh.key() + "/" + i, fresh.line(i % 2 == 0 ? 150 : 10))));

          assertUsed(fresh, 20);
        }
        // A wait for a fifth connection would last the instance's 10 s or the pool's 30 s.
        assertThat(Duration.ofNanos(System.nanoTime() - began)).isLessThan(Duration.ofSeconds(10));
      }
    }
  }

  private void holdUntilExpired(String id, Line... lines) {
    // The other node has then seen the items, and no hold on them.
    applied(nodes.get(1).restock("delivery of " + id, List.of(lines)));
    applied(headroom.reserve(id, TTL, List.of(lines)));
    clock.advance(TTL);
  }

  private Outcome joined(int caller, Function<Headroom, Outcome> call) {
    return transact(nodes.get(caller % 2), callers.get(caller), call);
  }

  private static Outcome transact(
      JdbiHeadroom node, Connection connection, Function<Headroom, Outcome> call) {
    try {
      try {
        // InnoDB frees the locks behind a savepoint only if that began the transaction.
        execute(connection, "SELECT COUNT(*) FROM shop_order");
        Outcome outcome = call.apply(node.in(connection));
        if (outcome.isApplied()) {
          connection.commit();
        }
        return outcome;
      } finally {
        connection.rollback();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
