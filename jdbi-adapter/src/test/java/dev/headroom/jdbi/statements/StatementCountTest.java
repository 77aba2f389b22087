package dev.headroom.jdbi.statements;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.contract.Events;
import dev.headroom.contract.Gate;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import net.ttddyy.dsproxy.QueryInfo;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The statements that a write sends to MySQL. */
class StatementCountTest {
  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Counter HOT = WAREHOUSE.counter("0");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int LARGE = 400;
  private static final int MAX_STATEMENTS = 8;

  private interface Call {
    CompletableFuture<Outcome> make(AsyncHeadroom async, int number);
  }

  private static SqlFixture fixture;

  private final List<String> statements = new CopyOnWriteArrayList<>();
  private JdbiHeadroom headroom;

  @BeforeAll
  static void createDatabase() {
    fixture = DatabaseKind.MYSQL.newFixture();
  }

  @AfterAll
  static void closeDatabase() {
    fixture.close();
  }

  @BeforeEach
  void stockUpOnAnotherNode() {
    fixture.empty();
    try (JdbiHeadroom other = fixture.start(settings -> settings.sweeper(false))) {
      other
          .restock("delivery", IntStream.range(0, LARGE).mapToObj(i -> item(i).line(9999)).toList())
          .orThrow();
    }
    headroom = recorded().build();
  }

  @AfterEach
  void close() {
    headroom.close();
  }

  @Test
  void theUpdateDecidesForOneCounterWhoseSumFits() {
    List<Runnable> deductions =
        List.of(
            () -> headroom.deduct("unseen", HOT.line(1)).orThrow(),
            () -> headroom.deduct("seen", HOT.line(1)).orThrow(),
            () -> headroom.reserve("held", HOUR, HOT.line(1)).orThrow(),
            () -> headroom.inTransaction((c, tx) -> tx.deduct("joined", HOT.line(1)).orThrow()),
            () -> batch(50, (async, i) -> async.deduct("batched-" + i, HOT.line(1))));

    for (Runnable deduction : deductions) {
      statements.clear();
      deduction.run();

      assertThat(statements)
          .filteredOn(sql -> sql.contains("headroom_counter"))
          .noneMatch(sql -> sql.contains("FOR UPDATE"))
          .filteredOn(sql -> sql.startsWith("UPDATE"))
          .singleElement()
          .asString()
          .contains("<= limit_amount");
    }
  }

  @Test
  void aFullConfirmTouchesNoCounter() {
    headroom.reserve("alone", HOUR, HOT.line(1)).orThrow();
    headroom.reserve("joined", HOUR, HOT.line(1)).orThrow();
    statements.clear();

    headroom.confirm("alone").orThrow();
    headroom.inTransaction((connection, joined) -> joined.confirm("joined").orThrow());

    assertThat(statements).isNotEmpty().noneMatch(sql -> sql.contains("headroom_counter"));
  }

  @Test
  void aDeductionIsTwoStatementsAndACheckoutsConfirmThree() {
    try (JdbiHeadroom node = recorded().build()) {
      node.reserve("cart", HOUR, HOT.line(1)).orThrow();

      statements.clear();
      node.deduct("order", HOT.line(1)).orThrow();
      assertThat(statements).hasSize(2);

      statements.clear();
      node.inTransaction((connection, joined) -> joined.confirm("cart").orThrow());
      assertThat(statements).hasSize(3);
    }
  }

  @Test
  void aBatchCostsAFewStatementsHoweverLargeItIs() {
    List<Call> kinds =
        List.of(
            (async, i) -> async.deduct("hot-" + i, HOT.line(1)),
            (async, i) -> async.deduct("hot-" + i, HOT.line(1)),
            (async, i) -> async.deduct("spread-" + i, item(i).line(1 + i % 3)),
            (async, i) -> async.refund("back-" + i, "spread-" + i, item(i).line(1)),
            (async, i) -> async.reserve("hold-" + i, HOUR, item(i).line(1)),
            (async, i) -> async.confirm("hold-" + i),
            (async, i) -> async.cancel("hold-" + i));

    for (Call call : kinds) {
      statements.clear();
      List<Integer> batches = batch(LARGE, call);

      assertThat(batches).anyMatch(size -> size >= LARGE / 2);
      assertThat(statements.size()).isBetween(1, batches.size() * MAX_STATEMENTS);
    }
  }

  /** Queues the calls on a new node before it may run any, and returns its batches' sizes. */
  @CanIgnoreReturnValue
  private List<Integer> batch(int size, Call call) {
    Gate gate = new Gate();
    Events events = new Events();
    List<CompletableFuture<Outcome>> answers;
    try (JdbiHeadroom node =
        recorded().maxTransactions(1).listener(gate).listener(events).build()) {
      gate.stall(node);
      answers = IntStream.range(0, size).mapToObj(i -> call.make(node.async(), i)).toList();
      gate.open();
    }
    answers.forEach(answer -> answer.join().orThrow());
    return events.batches();
  }

  private JdbiHeadroom.Builder recorded() {
    return JdbiHeadroom.builder(
            ProxyDataSourceBuilder.create(fixture.dataSource())
                .afterQuery((execution, queries) -> queries.forEach(this::record))
                .build())
        .sweeper(false)
        .timeout(Duration.ofMinutes(1));
  }

  /** Session settings and the clock are left out: they depend on timing. */
  private void record(QueryInfo query) {
    if (!query.getQuery().matches("(SET |SELECT @@|SELECT TIMESTAMPDIFF).*")) {
      statements.add(query.getQuery());
    }
  }

  private static Counter item(int number) {
    return WAREHOUSE.counter(String.valueOf(number));
  }
}
