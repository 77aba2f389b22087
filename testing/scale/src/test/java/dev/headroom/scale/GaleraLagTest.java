package dev.headroom.scale;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A call on a node that has not yet applied what another node has already answered. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GaleraLagTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final String SYNC = "SET STATEMENT wsrep_sync_wait = 1 FOR SELECT 1";

  enum Way {
    ON_ITS_OWN,
    JOINED_FIRST,
    JOINED_AFTER_A_READ
  }

  private final Cluster cluster = new Cluster();
  private JdbiHeadroom ahead;
  private JdbiHeadroom behind;

  @BeforeEach
  void start() {
    cluster.empty();
    cluster
        .direct(0)
        .useHandle(h -> h.execute("CREATE OR REPLACE TABLE brake (id INT PRIMARY KEY)"));
    ahead = JdbiHeadroom.builder(cluster.nodes.get(0).url()).sweeper(false).build();
    behind = JdbiHeadroom.builder(cluster.nodes.get(1).url()).sweeper(false).build();
  }

  @AfterEach
  void stop() {
    ahead.close();
    behind.close();
  }

  @AfterAll
  void stopCluster() {
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource
  void aDeductionSeesTheRestock(Way way) {
    ahead.restock("first", SHOES.line(1)).orThrow();
    behind.deduct("sold-out", SHOES.line(1)).orThrow();

    assertApplied(
        way, () -> ahead.restock("second", SHOES.line(1)), h -> h.deduct("order", SHOES.line(1)));
  }

  @ParameterizedTest
  @EnumSource
  void aDeductionSeesTheFirstRestockOfAll(Way way) {
    assertThat(behind.deduct("too-early", SHOES.line(1)).isApplied()).isFalse();

    assertApplied(
        way, () -> ahead.restock("first", SHOES.line(1)), h -> h.deduct("order", SHOES.line(1)));
  }

  @ParameterizedTest
  @EnumSource
  void aConfirmSeesTheHold(Way way) {
    ahead.restock("delivery", SHOES.line(1)).orThrow();

    assertApplied(way, () -> ahead.reserve("order", HOUR, SHOES.line(1)), h -> h.confirm("order"));
  }

  @ParameterizedTest
  @EnumSource
  void aRefundSeesTheConfirm(Way way) {
    ahead.restock("delivery", SHOES.line(1)).orThrow();
    behind.reserve("order", HOUR, SHOES.line(1)).orThrow();

    assertApplied(
        way, () -> ahead.confirm("order"), h -> h.refund("refund", "order", SHOES.line(1)));
  }

  @Test
  void readsSeeWhatWasAnswered() {
    assertThat(
            whileBehind(() -> ahead.restock("delivery", SHOES.line(3)), () -> behind.balance(SHOES))
                .available())
        .isEqualTo("3");
    assertThat(
            whileBehind(() -> ahead.deduct("order", SHOES.line(1)), () -> behind.request("order")))
        .isPresent();
  }

  private void assertApplied(Way way, Supplier<Outcome> earlier, Function<Headroom, Outcome> call) {
    AtomicInteger attempts = new AtomicInteger();
    Supplier<Outcome> later =
        () ->
            way == Way.ON_ITS_OWN
                ? call.apply(behind)
                : behind.inTransaction(
                    (connection, joined) -> {
                      attempts.incrementAndGet();
                      if (way == Way.JOINED_AFTER_A_READ) {
                        read(connection);
                      }
                      return call.apply(joined);
                    });

    assertThat(whileBehind(earlier, later)).isInstanceOf(Outcome.Applied.class);
    if (way == Way.JOINED_FIRST) {
      assertThat(attempts).as("it waits for the node instead of losing a conflict").hasValue(1);
    }
  }

  /** Once a transaction has begun, Galera no longer lets it wait for the node. */
  private static void read(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT COUNT(*) FROM headroom_schema");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Keeps the second node from applying the earlier call until the later one has been made. */
  private <T> T whileBehind(Supplier<Outcome> earlier, Supplier<T> later) {
    CompletableFuture<T> answer;
    try (Handle brake = cluster.direct(1).open()) {
      brake.execute(SYNC);
      String rows =
          "SELECT CONCAT(COUNT(*), '/', COALESCE(MAX(written_at), 0)) FROM headroom_ledger";
      var before = Sql.list(cluster.direct(1), String.class, rows);
      brake.execute("FLUSH LOCAL TABLES brake FOR EXPORT");
      cluster.direct(0).useHandle(h -> h.execute("INSERT INTO brake SELECT COUNT(*) FROM brake"));
      earlier.get().orThrow();

      answer = CompletableFuture.supplyAsync(later);
      // Time enough for a call that does not wait for the node to reach its wrong verdict.
      answer.copy().completeOnTimeout(null, 700, MILLISECONDS).join();
      assertThat(Sql.list(cluster.direct(1), String.class, rows))
          .as("the node lags")
          .isEqualTo(before);
    }
    return answer.join();
  }
}
