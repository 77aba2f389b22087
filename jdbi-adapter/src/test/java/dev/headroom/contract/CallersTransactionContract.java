package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A joined call stands or falls with the caller's transaction, which it never ends. */
abstract class CallersTransactionContract extends SqlTopic {
  CallersTransactionContract(SqlFixture fixture) {
    super(fixture);
  }

  @Test
  void aLimitThatWasRolledBackNeverOpensAWindow() throws SQLException {
    Counter card = Limit.named("card").of(any -> 100).counter("c");
    rejected(Reason.UNKNOWN_REQUEST, headroom.adjust("change", "unknown", card.line(1)));
    Connection connection = begin();
    applied(jdbi.in(connection).setLimit("raise", card, 1_000_000));
    connection.rollback();

    rejected(Reason.INSUFFICIENT, headroom.deduct("order", card.line(5_000)));
  }

  @Test
  void aConnectionInAutocommitIsRefused() throws SQLException {
    Connection connection = begin();
    Headroom joinedEarlier = jdbi.in(connection);
    connection.setAutoCommit(true);

    assertThatThrownBy(() -> jdbi.in(connection))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("autocommit");
    assertThatThrownBy(() -> joinedEarlier.deduct("order", SHOES.line(1)))
        .hasMessageContaining("autocommit");
    assertUsed(SHOES, 0);
  }

  @Test
  void thereAreNoFuturesWhenJoined() throws SQLException {
    assertThatThrownBy(jdbi.in(begin())::async).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void onlyTheCallerSeesItsCallsUntilItCommits() throws SQLException {
    Connection connection = begin();
    Headroom joined = jdbi.in(connection);

    Outcome first = applied(joined.deduct("order", SHOES.line(6)));
    assertReplays(first, joined.deduct("order", SHOES.line(6)));
    rejected(Reason.INSUFFICIENT, joined.deduct("other", SHOES.line(6)));

    assertThat(joined.balance(SHOES)).isEqualTo(balance(10, 6));
    assertUsed(SHOES, 0);
    assertThat(headroom.request("order")).isEmpty();
    connection.commit();
    assertUsed(SHOES, 6);
  }

  @Test
  void aRollbackLeavesNothingInTheStoreOrInMemory() throws SQLException {
    applied(headroom.reserve("cart", TTL, SOCKS.line(1)));
    Connection connection = begin();
    Headroom joined = jdbi.in(connection);
    applied(joined.deduct("order", List.of(SHOES.line(10), DAILY.withLimit(1).line(1))));
    applied(joined.restock("hats", HATS.line(5)));
    applied(joined.confirm("cart"));

    connection.rollback();

    assertThat(headroom.history(SHOES, 0, 10)).hasSize(1);
    rejected(Reason.INSUFFICIENT, headroom.deduct("hats", HATS.line(1)));
    applied(headroom.deduct("order", List.of(SHOES.line(10), DAILY.withLimit(50).line(50))));
    applied(headroom.release("cart"));
  }

  @Test
  void aRollbackToTheCallersSavepointUndoesOnlyLaterCalls() throws SQLException {
    Connection connection = begin();
    Headroom joined = jdbi.in(connection);
    applied(joined.deduct("a", SHOES.line(1)));
    Savepoint savepoint = connection.setSavepoint();
    applied(joined.deduct("b", SHOES.line(2)));

    connection.rollback(savepoint);

    applied(joined.deduct("b", SHOES.line(4)));
    connection.commit();
    assertUsed(SHOES, 5);
  }

  @Test
  void aRefusalLeavesTheTransactionUsableAndWithoutAPartialDeduction() throws SQLException {
    applied(headroom.reserve("cart", TTL, DAILY.line(1)));
    List<Line> tooMuch = List.of(SHOES.line(1), SOCKS.line(11), DAILY.line(1));
    Connection connection = begin();
    Headroom joined = jdbi.in(connection);
    insertOrder(connection, 1);

    Outcome refused = rejected(Reason.INSUFFICIENT, joined.deduct("order", tooMuch));
    assertConflicts(() -> joined.deduct("cart", SHOES.line(1)));
    assertThatThrownBy(() -> joined.settle("cart", SHOES.line(1)))
        .isInstanceOf(IllegalArgumentException.class);
    insertOrder(connection, 2);
    connection.commit();

    assertThat(orders()).containsExactly(1, 2);
    assertUsed(SHOES, 0);
    assertUsed(DAILY, 1);
    assertReplays(refused, headroom.deduct("order", tooMuch));
  }

  @Test
  void aJdbiHandleJoinsLikeItsConnectionAndKeepsTheTenant() {
    try (Handle handle = fixture.jdbi().open()) {
      assertThatThrownBy(() -> jdbi.in(handle)).isInstanceOf(IllegalStateException.class);

      handle.begin();
      applied(jdbi.in(handle).deduct("order", DAILY.line(1)));
      handle.rollback();
      handle.useTransaction(
          transaction -> {
            applied(jdbi.tenant("t").in(transaction).deduct("order", DAILY.line(2)));
            transaction.execute("INSERT INTO shop_order (id) VALUES (?)", 1);
          });
    }

    assertThat(orders()).containsExactly(1);
    assertUsed(DAILY, 0);
    assertThat(headroom.tenant("t").balance(DAILY).used()).isEqualTo(n(2));
  }

  @Test
  void itNeverCommitsClosesOrReconfiguresTheConnection() throws SQLException {
    List<String> calls = new CopyOnWriteArrayList<>();
    Connection connection = begin();
    Headroom joined =
        jdbi.in(
            proxy(
                Connection.class,
                (self, method, arguments) -> {
                  calls.add(method.getName() + "/" + method.getParameterCount());
                  return forward(connection, method, arguments);
                }));

    BadInput.assertAllRefusedBy(joined);
    assertThat(calls).containsOnly("getAutoCommit/0");

    applied(joined.reserve("cart", TTL, SHOES.line(1)));
    rejected(Reason.INSUFFICIENT, joined.deduct("order", SHOES.line(10)));
    assertConflicts(() -> joined.deduct("cart", SHOES.line(1)));
    assertThat(joined.history(SHOES, 0, 10)).hasSize(2);

    assertThat(calls)
        .anyMatch(call -> call.startsWith("prepareStatement"))
        .doesNotContain(
            "commit/0", "rollback/0", "close/0", "setAutoCommit/1", "setTransactionIsolation/1");
  }

  @Test
  void itNeedsNoSecondConnection() throws SQLException {
    Counter shop = Limit.named("spend").of(counter -> 5).counter("m-1");
    applied(headroom.reserve("cart", TTL, SHOES.line(10)));
    clock.advance(TTL);
    JdbiHeadroom withoutAPool;
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(fixture.url());
      pool.setMaximumPoolSize(1);
      withoutAPool = JdbiHeadroom.builder(pool).clock(clock).sweeper(false).build();
    }

    try (withoutAPool) {
      Connection connection = begin();
      applied(withoutAPool.in(connection).deduct("order", List.of(SHOES.line(10), shop.line(5))));
      connection.commit();
    }

    assertUsed(shop, 5);
  }

  @ParameterizedTest(name = "asked by a {0}; the next call is joined: {1}")
  @CsvSource({
    "write, false",
    "write, true",
    "read, false",
    "read, true",
    "refresh, false",
    "refresh, true"
  })
  void aFunctionsAnswerInATransactionThatRollsBackIsUsedByNobodyElse(String askedBy, boolean joined)
      throws SQLException {
    AtomicLong contract = new AtomicLong(50);
    Counter shop = SPEND.of(counter -> contract.get()).counter("m-1");
    if (askedBy.equals("refresh")) {
      applied(headroom.deduct("earlier", shop.line(1)));
      clock.advance(STALE);
    }
    Connection connection = begin();
    contract.set(100);
    if (askedBy.equals("read")) {
      assertThat(jdbi.in(connection).check(shop.line(80))).isEmpty();
    } else {
      applied(jdbi.in(connection).deduct("undone", shop.line(80)));
    }

    connection.rollback();
    contract.set(50);

    // On another thread, as an answer might be kept from all but the thread that obtained it.
    Headroom next = joined ? jdbi.in(connection) : headroom;
    rejected(Reason.INSUFFICIENT, Race.of(1, i -> next.deduct("order", shop.line(80))).get(0));
    assertThat(next.balance(shop).limit()).isEqualTo(n(50));
    connection.commit();
  }

  @Test
  void aClearLimitThatWasRolledBackLeavesTheOverride() throws SQLException {
    applied(headroom.setLimit("cut", DAILY, 5));
    Connection connection = begin();
    applied(jdbi.in(connection).clearLimit("clear", DAILY));

    connection.rollback();

    rejected(Reason.INSUFFICIENT, headroom.deduct("order", DAILY.line(6)));
  }

  @Test
  void aReleaseGoesThroughOnAnInterruptedThread() throws SQLException {
    applied(headroom.reserve("cart", TTL, SHOES.line(4)));
    Connection connection = begin();

    applied(InterruptContract.interrupted(() -> jdbi.in(connection).release("cart")));

    connection.commit();
    assertUsed(SHOES, 0);
  }

  @Test
  void theCounterOfADriftCanBeRead() {
    applied(headroom.tenant("t").deduct("order", DAILY.line(7)));
    String tamper = "UPDATE headroom_counter SET used_amount = used_amount + ? WHERE tenant = 't'";
    fixture.jdbi().useHandle(handle -> handle.execute(tamper, 1));
    Counter drifted = headroom.maintenance().reconcile().drifts().get(0).counter();
    fixture.jdbi().useHandle(handle -> handle.execute(tamper, -1));

    assertThat(headroom.tenant("t").balance(drifted)).isEqualTo(balance(100, 7, MIDNIGHT));
    assertThat(headroom.tenant("t").history(drifted, START, 0, 10)).hasSize(1);
  }
}
