package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.jdbi.TransactionWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The helper that runs a caller's whole transaction again after a deadlock. */
abstract class InTransactionContract extends SqlTopic {
  InTransactionContract(SqlFixture fixture) {
    super(fixture);
  }

  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void commitsTheWorkAndReturnsItsResult() throws SQLException {
    Outcome outcome = jdbi.inTransaction(this::checkout);

    applied(outcome);
    assertThat(orders()).containsExactly(1);
    assertUsed(SHOES, 1);
  }

  @Test
  void bodiesThatWaitForCallsOnTheirOwnCannotDrainHeadroomsOwnPool() {
    receive(HATS.line(12));
    CountDownLatch allInside = new CountDownLatch(10);
    try (JdbiHeadroom own =
        JdbiHeadroom.builder(fixture.url()).clock(clock).sweeper(false).build()) {
      Race.of(
          12,
          i ->
              own.inTransaction(
                  (connection, joined) -> {
                    allInside.countDown();
                    // Ten would take the whole pool, if they were let in.
                    var unused =
                        assertDoesNotThrow(() -> allInside.await(500, TimeUnit.MILLISECONDS));
                    return applied(own.reserve("cart-" + i, TTL, HATS.line(1)));
                  }));
    }

    assertUsed(HATS, 12);
  }

  @Test
  void rollsBackAndThrowsOnAnyOtherFailure() {
    TransactionWork<Outcome, SQLException> duplicateOrder =
        (connection, joined) -> {
          Outcome outcome = checkout(connection, joined);
          insertOrder(connection, 1);
          return outcome;
        };

    assertThatThrownBy(() -> jdbi.inTransaction(duplicateOrder)).isInstanceOf(SQLException.class);

    assertThat(runs).hasValue(1);
    assertThat(orders()).isEmpty();
    assertUsed(SHOES, 0);
  }

  @Test
  void runsTheLoserOfADeadlockAgain() {
    List<Counter> counters = List.of(SHOES, SOCKS);
    CountDownLatch bothHoldOne = new CountDownLatch(2);
    IntFunction<TransactionWork<Outcome, Exception>> crosswise =
        i ->
            (connection, joined) -> {
              runs.incrementAndGet();
              insertOrder(connection, i);
              applied(joined.deduct("first-" + i, counters.get(i).line(1)));
              bothHoldOne.countDown();
              bothHoldOne.await();
              return applied(joined.deduct("second-" + i, counters.get(1 - i).line(1)));
            };

    try (JdbiHeadroom ownPool = JdbiHeadroom.builder(fixture.url()).listener(events).build()) {
      assertThat(Race.of(2, i -> catchThrowable(() -> ownPool.inTransaction(crosswise.apply(i)))))
          .containsOnlyNulls();
    }

    assertThat(events.retries()).isNotEmpty().containsOnly(RetryCause.DEADLOCK);
    assertThat(runs).hasValue(2 + events.retries().size());
    assertThat(orders()).containsExactly(0, 1);
    assertUsed(SHOES, 2);
    assertUsed(SOCKS, 2);
  }

  /** What a body does about a deadlock. */
  enum Handling {
    SWALLOWS_ITS_OWN,
    SWALLOWS_HEADROOMS,
    RETURNS_TO_A_SAVEPOINT_AND_THROWS
  }

  @ParameterizedTest
  @EnumSource
  void aDeadlockThatTheBodyHidesIsStillRunAgain(Handling handling) throws SQLException {
    Connection setUp = begin();
    insertOrder(setUp, 100);
    insertOrder(setUp, 101);
    setUp.commit();
    List<Counter> counters = List.of(SHOES, SOCKS);
    CountDownLatch bothHoldOne = new CountDownLatch(2);
    IntFunction<TransactionWork<Outcome, Exception>> crosswise =
        i ->
            (connection, joined) -> {
              runs.incrementAndGet();
              Outcome first = applied(joined.deduct("first-" + i, counters.get(i).line(1)));
              execute(connection, "SELECT id FROM shop_order WHERE id = 10" + i + " FOR UPDATE");
              bothHoldOne.countDown();
              bothHoldOne.await();
              Savepoint savepoint = connection.setSavepoint();
              try {
                if (handling == Handling.SWALLOWS_HEADROOMS) {
                  applied(joined.deduct("second-" + i, counters.get(1 - i).line(1)));
                } else {
                  execute(
                      connection,
                      "SELECT id FROM shop_order WHERE id = 10" + (1 - i) + " FOR UPDATE");
                }
              } catch (SQLException | TransactionRolledBackException deadlock) {
                if (handling == Handling.RETURNS_TO_A_SAVEPOINT_AND_THROWS) {
                  connection.rollback(savepoint);
                  throw deadlock;
                }
              }
              insertOrder(connection, i);
              return first;
            };

    try (JdbiHeadroom own = JdbiHeadroom.builder(fixture.url()).sweeper(false).build()) {
      assertThat(Race.of(2, i -> catchThrowable(() -> own.inTransaction(crosswise.apply(i)))))
          .containsOnlyNulls();
    }

    assertThat(runs).hasValueGreaterThan(2);
    assertThat(orders()).containsExactly(0, 1, 100, 101);
    assertUsed(SHOES, handling == Handling.SWALLOWS_HEADROOMS ? 2 : 1);
    assertUsed(SOCKS, handling == Handling.SWALLOWS_HEADROOMS ? 2 : 1);
  }

  @Test
  void aSwallowedErrorCommitsAllOrThrows() {
    Throwable thrown =
        catchThrowable(
            () ->
                jdbi.inTransaction(
                    (connection, joined) -> {
                      Outcome outcome = checkout(connection, joined);
                      assertThatThrownBy(() -> insertOrder(connection, 1))
                          .isInstanceOf(SQLException.class);
                      return outcome;
                    }));

    if (isPostgreSql()) {
      assertThat(thrown)
          .isInstanceOf(TransactionRolledBackException.class)
          .hasMessageContaining("duplicate key");
    } else {
      assertThat(thrown).isNull();
    }
    assertThat(runs).hasValue(1);
    assertUsed(SHOES, isPostgreSql() ? 0 : 1);
  }

  @Test
  void anErrorThatWasUndoneByASavepointCommitsTheRest() throws SQLException {
    jdbi.inTransaction(
        (connection, joined) -> {
          Outcome outcome = checkout(connection, joined);
          Savepoint savepoint = connection.setSavepoint();
          assertThatThrownBy(() -> insertOrder(connection, 1)).isInstanceOf(SQLException.class);
          connection.rollback(savepoint);
          // As from a trigger. MariaDB's driver calls it a connection exception.
          assertThatThrownBy(() -> execute(connection, "SIGNAL SQLSTATE '45000'"))
              .isInstanceOf(SQLException.class);
          connection.rollback(savepoint);
          return outcome;
        });

    assertThat(orders()).containsExactly(1);
    assertUsed(SHOES, 1);
  }

  @Test
  void aCommitThatTheServerRefusesIsKnownToBeRolledBack() {
    if (!isPostgreSql()) {
      // The others defer no constraint, so the error is put in.
      DataSource refusing =
          committing(
              connection -> {
                throw new SQLException("duplicate key", "23000");
              });
      try (JdbiHeadroom refused = JdbiHeadroom.builder(refusing).sweeper(false).build()) {
        assertThatThrownBy(() -> refused.inTransaction(this::checkout))
            .isInstanceOf(TransactionRolledBackException.class);
      }
    } else {
      TransactionWork<Outcome, SQLException> deferred =
          (connection, joined) -> {
            execute(connection, "CREATE TABLE late (id INT UNIQUE DEFERRABLE INITIALLY DEFERRED)");
            execute(connection, "INSERT INTO late VALUES (1), (1)");
            return checkout(connection, joined);
          };
      assertThatThrownBy(() -> jdbi.inTransaction(deferred))
          .isInstanceOf(TransactionRolledBackException.class);
    }

    assertThat(runs).hasValue(1);
    assertUsed(SHOES, 0);
  }

  @Test
  void theListenerHearsOfAnAppliedCallOnlyOnceItIsCommitted() throws SQLException {
    List<String> heard = new ArrayList<>();
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onOutcome(Operation operation, Outcome outcome, long nanos) {
            heard.add(operation + (outcome.isApplied() ? " applied" : " rejected"));
          }

          @Override
          public void onUncommitted(Operation operation, Outcome.Applied outcome, long nanos) {
            heard.add(operation + " uncommitted");
          }
        };
    JdbiHeadroom node = (JdbiHeadroom) start(settings -> settings.listener(listener)).view();

    node.inTransaction(
        (connection, joined) -> {
          applied(joined.deduct("kept", SHOES.line(1)));
          Savepoint savepoint = connection.setSavepoint();
          applied(joined.reserve("undone", TTL, SHOES.line(1)));
          connection.rollback(savepoint);
          applied(node.in(connection).restock("kept too", SHOES.line(1)));
          Outcome outcome = joined.deduct("greedy", SHOES.line(99));
          assertThat(heard).containsExactly("RESERVE uncommitted", "DEDUCT rejected");
          heard.clear();
          return outcome;
        });
    assertThat(heard).containsExactly("DEDUCT applied", "RESTOCK applied");

    heard.clear();
    assertThatThrownBy(
            () ->
                node.inTransaction(
                    (connection, joined) -> {
                      applied(joined.deduct("rolled back", SHOES.line(1)));
                      throw new IllegalStateException();
                    }))
        .isInstanceOf(IllegalStateException.class);
    Connection unseen = begin();
    applied(node.in(unseen).restock("unseen", SHOES.line(1)));
    unseen.rollback();
    assertThat(heard).containsExactly("DEDUCT uncommitted", "RESTOCK uncommitted");
  }

  @Test
  void givesUpAtItsCap() {
    TransactionWork<Outcome, SQLException> alwaysLoses =
        (connection, joined) -> {
          applied(checkout(connection, joined));
          throw new SQLException("deadlock", "40001", isInnoDb() ? 1213 : 40001);
        };

    assertThatThrownBy(() -> jdbi.inTransaction(3, alwaysLoses))
        .isInstanceOf(TransactionRolledBackException.class);

    assertThat(runs).hasValue(3);
    assertThat(orders()).isEmpty();
    assertUsed(SHOES, 0);
  }

  @Test
  void neverRunsAgainAfterACommitWithoutAnAnswer() {
    DataSource losesAnswers =
        committing(
            connection -> {
              connection.commit();
              throw new SQLException("The answer to the commit was lost", "08S01");
            });

    try (JdbiHeadroom unlucky = JdbiHeadroom.builder(losesAnswers).sweeper(false).build()) {
      assertThatThrownBy(() -> unlucky.inTransaction(this::checkout))
          .isInstanceOf(OutcomeUnknownException.class);
    }

    assertThat(runs).hasValue(1);
    assertThat(orders()).containsExactly(1);
    assertUsed(SHOES, 1);
  }

  private Outcome checkout(Connection connection, Headroom joined) throws SQLException {
    runs.incrementAndGet();
    insertOrder(connection, 1);
    return joined.deduct("order", SHOES.line(1));
  }

  private boolean isPostgreSql() {
    return fixture.url().startsWith("jdbc:postgresql:");
  }

  private interface Commit {
    void run(Connection connection) throws SQLException;
  }

  /** Returns the pool, with this in place of each commit. */
  private DataSource committing(Commit commit) {
    return proxy(
        DataSource.class,
        (pool, borrow, credentials) -> {
          Connection connection = (Connection) forward(fixture.dataSource(), borrow, credentials);
          return proxy(
              Connection.class,
              (self, method, arguments) -> {
                if (!method.getName().equals("commit")) {
                  return forward(connection, method, arguments);
                }
                commit.run(connection);
                return null;
              });
        });
  }

  @Test
  void aNotedViewJoinsWithItsNote() {
    applied(
        jdbi.note("till 3")
            .inTransaction((connection, joined) -> joined.deduct("order", SHOES.line(1))));

    assertThat(headroom.request("order").orElseThrow().note()).contains("till 3");
  }
}
