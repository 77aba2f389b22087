package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Entry;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A caller's rows in the shared commit. */
abstract class WriterContract extends SqlTopic {

  private static final Line ONE = SHOES.line(1);

  private final List<List<Integer>> runs = new CopyOnWriteArrayList<>();

  private final BatchWriter<Integer> orders =
      (connection, applied) -> {
        runs.add(applied.stream().map(BatchWriter.Entry::value).toList());
        for (BatchWriter.Entry<Integer> entry : applied) {
          insertOrder(connection, entry.value());
        }
      };

  WriterContract(SqlFixture fixture) {
    super(fixture);
  }

  @Test
  void oneRunServesABatchInArrivalOrderAndSeesNoRepeatOrRejection() {
    applied(jdbi.with(orders, 1).deduct("old", ONE));
    runs.clear();
    BatchWriter<Integer> other =
        (connection, applied) -> insertOrder(connection, applied.get(0).value());

    List<CompletableFuture<Outcome>> calls =
        inOneBatch(
            async ->
                List.of(
                    async.with(orders, 9).deduct("z", ONE),
                    async.with(orders, 2).deduct("old", ONE),
                    async.deduct("plain", ONE),
                    async.with(other, 20).deduct("other", ONE),
                    async.with(orders, 3).deduct("large", SHOES.line(50)),
                    async.with(orders, 4).deduct("z", ONE),
                    async.with(orders, 5).consume(ONE)));

    assertThat(calls)
        .extracting(call -> call.join().isApplied())
        .containsExactly(true, true, true, true, false, true, true);
    assertThat(events.batches()).contains(7);
    assertThat(runs).containsExactly(List.of(9, 5));
    assertThat(orders()).containsExactly(1, 5, 9, 20);
  }

  @Test
  void aRejectionReachesTheSecondMethodOnce() {
    List<Object> seen = new ArrayList<>();
    BatchWriter<Integer> reversals =
        new BatchWriter<>() {
          @Override
          public void write(Connection connection, List<Entry<Integer>> applied) {
            seen.add("applied");
          }

          @Override
          public void writeRejected(Connection connection, List<Entry<Integer>> rejected)
              throws SQLException {
            seen.addAll(List.of(rejected.get(0).requestId(), rejected.get(0).outcome()));
            insertOrder(connection, rejected.get(0).value());
          }
        };

    Outcome first = jdbi.with(reversals, 7).deduct("large", SHOES.line(50));

    assertReplays(first, jdbi.with(reversals, 8).deduct("large", SHOES.line(50)));
    assertThat(seen).containsExactly("large", rejected(Reason.INSUFFICIENT, first));
    assertThat(orders()).containsExactly(7);
  }

  @Test
  void everyViewKeepsItsWriters() {
    applied(jdbi.with(orders, 1).tenant("acme").note("first").restock("in", SHOES.line(3)));
    applied(
        jdbi.tenant("acme")
            .note("second")
            .with(orders, 2)
            .with(orders, 3)
            .reserve("hold", TTL, ONE));
    applied(jdbi.tenant("acme").with(orders, 4).async().confirm("hold").join());
    applied(
        jdbi.with(orders, 5).inTransaction((connection, joined) -> joined.deduct("joined", ONE)));

    assertThat(runs).containsExactly(List.of(1), List.of(2, 3), List.of(4), List.of(5));
    assertThat(orders()).containsExactly(1, 2, 3, 4, 5);
    assertThat(jdbi.tenant("acme").balance(SHOES)).isEqualTo(balance(3, 1));
  }

  @Test
  void jdbiCanUseTheConnection() {
    BatchWriter<Integer> viaJdbi =
        (connection, applied) -> {
          try (Handle handle = Jdbi.open(connection)) {
            handle.useTransaction(
                h -> h.execute("INSERT INTO shop_order (id) VALUES (?)", applied.get(0).value()));
          }
        };

    applied(jdbi.with(viaJdbi, 1).deduct("a", ONE));

    assertThat(orders()).containsExactly(1);
  }

  @Test
  void aBadEntryFailsAloneAndLeavesItsRoomToTheOthers() {
    List<CompletableFuture<Outcome>> calls =
        inOneBatch(
            async ->
                List.of(
                    async.with(orders, 1).deduct("a", SHOES.line(4)),
                    async.with(orders, 1).deduct("bad", SHOES.line(4)),
                    async.with(orders, 3).deduct("c", SHOES.line(4)),
                    async.deduct("d", SHOES.line(4))));

    applied(calls.get(0).join());
    assertThatThrownBy(calls.get(1)::join)
        .cause()
        .isInstanceOf(NotAppliedException.class)
        .cause()
        .isInstanceOf(SQLException.class);
    applied(calls.get(2).join());
    rejected(Reason.INSUFFICIENT, calls.get(3).join());
    assertThat(orders()).containsExactly(1, 3);
    applied(jdbi.with(orders, 2).deduct("bad", ONE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "commit()",
        "rollback()",
        "setAutoCommit()",
        "COMMIT",
        "/* x */ drop table shop_order"
      })
  void aWriterCannotEndTheTransactionEvenIfItSwallowsTheRefusal(String how) {
    BatchWriter<Integer> ending =
        (connection, applied) -> {
          insertOrder(connection, 1);
          assertThatThrownBy(
                  () -> {
                    switch (how) {
                      case "commit()" -> connection.commit();
                      case "rollback()" -> connection.rollback();
                      case "setAutoCommit()" -> connection.setAutoCommit(true);
                      default -> execute(connection, how);
                    }
                  })
              .isInstanceOf(SQLException.class);
        };

    assertThatThrownBy(() -> jdbi.with(ending, 1).deduct("a", ONE))
        .isInstanceOf(NotAppliedException.class)
        .hasMessageContaining("A writer must not");
    assertThat(orders()).isEmpty();
    assertUsed(SHOES, 0);
  }

  @Test
  void theConnectionCanBeNeitherClosedNorKept() {
    List<Connection> kept = new ArrayList<>();
    BatchWriter<Integer> keeping =
        (connection, applied) -> {
          connection.close();
          insertOrder(connection, 1);
          kept.add(connection);
        };

    applied(jdbi.with(keeping, 1).deduct("a", ONE));

    assertThatThrownBy(() -> insertOrder(kept.get(0), 2)).hasMessageContaining("is over");
    assertThat(orders()).containsExactly(1);
  }

  @Test
  void aSwallowedErrorNeverLeavesAVerdictWithoutItsCommit() {
    BatchWriter<Integer> careless =
        (connection, applied) -> {
          insertOrder(connection, 1);
          assertThatThrownBy(() -> insertOrder(connection, 1)).isInstanceOf(SQLException.class);
        };

    boolean stands =
        jdbi.with(careless, 1).async().deduct("a", ONE).handle((outcome, e) -> e == null).join();

    assertThat(stands).isEqualTo(!isPostgres());
    assertThat(orders()).hasSize(stands ? 1 : 0);
    assertUsed(SHOES, stands ? 1 : 0);
  }

  @Test
  void aConstraintThatFailsAtTheCommitFailsItsCallAlone() {
    assumeTrue(isPostgres());
    fixture
        .jdbi()
        .useHandle(
            h ->
                h.execute(
                    "CREATE TABLE checked_at_commit (id INT UNIQUE DEFERRABLE INITIALLY DEFERRED)"));
    BatchWriter<Integer> late =
        (connection, applied) -> {
          for (BatchWriter.Entry<Integer> entry : applied) {
            execute(connection, "INSERT INTO checked_at_commit VALUES (" + entry.value() + ")");
          }
        };

    List<CompletableFuture<Outcome>> calls =
        inOneBatch(
            async ->
                List.of(
                    async.with(late, 1).deduct("a", ONE), async.with(late, 1).deduct("b", ONE)));

    applied(calls.get(0).join());
    assertThatThrownBy(calls.get(1)::join).hasCauseInstanceOf(NotAppliedException.class);
  }

  @Test
  void aWriterThatCallsHeadroomIsRefusedAtOnce() {
    BatchWriter<Integer> calling = (connection, applied) -> jdbi.deduct("inner", ONE).orThrow();

    assertThatThrownBy(() -> jdbi.with(calling, 1).deduct("a", ONE))
        .isInstanceOf(NotAppliedException.class)
        .hasCauseInstanceOf(IllegalStateException.class);
    assertUsed(SHOES, 0);
  }

  @Test
  void othersGoOnWhileAWriterBlocksAndItsRowsStillCommitOnce() {
    Semaphore entered = new Semaphore(0);
    CompletableFuture<Void> released = new CompletableFuture<>();
    BatchWriter<Integer> blocking =
        (connection, applied) -> {
          insertOrder(connection, applied.get(0).value());
          entered.release();
          released.join();
        };

    CompletableFuture<Outcome> slow = jdbi.with(blocking, 1).async().reserve("slow", TTL, ONE);
    CompletableFuture<Outcome> confirm = jdbi.async().confirm("slow");
    entered.acquireUninterruptibly();
    applied(jdbi.with(orders, 2).deduct("here", ONE));
    entered.acquireUninterruptibly();
    applied(anotherNode().deduct("there", ONE));
    applied(jdbi.deduct("here again", ONE));
    assertThat(slow).isNotDone();
    released.complete(null);

    assertThat(applied(slow.join()).movements().get(0).balance()).isEqualTo(balance(10, 4));
    applied(confirm.join());
    assertThat(orders()).containsExactly(1, 2);
  }

  @Test
  void aSlowWritersRowsGoIfItsVerdictChangesMeanwhile() {
    Semaphore entered = new Semaphore(0);
    CompletableFuture<Void> released = new CompletableFuture<>();
    BatchWriter<Integer> blocking =
        (connection, applied) -> {
          insertOrder(connection, 1);
          entered.release();
          released.get();
        };

    CompletableFuture<Outcome> slow = jdbi.with(blocking, 1).async().deduct("slow", ONE);
    entered.acquireUninterruptibly(2);
    applied(jdbi.deduct("all", SHOES.line(10)));
    released.complete(null);

    rejected(Reason.INSUFFICIENT, slow.join());
    assertThat(orders()).isEmpty();
  }

  @Test
  void aWriterThatNeverReturnsEndsItsCallByTheTimeout() {
    Headroom hasty = start(settings -> settings.timeout(Duration.ofSeconds(2))).view();
    BatchWriter<Integer> asleep =
        (connection, applied) -> {
          insertOrder(connection, 1);
          Thread.sleep(PATIENCE.toMillis());
        };

    assertThatThrownBy(() -> hasty.with(asleep, 1).deduct("a", ONE))
        .isInstanceOf(NotAppliedException.class);
    applied(jdbi.with(orders, 1).deduct("a", ONE));
  }

  @Test
  void aWriterWaitsForSomeoneElsesRowWithoutHoldingTheCounter() throws SQLException {
    Connection stranger = begin();
    insertOrder(stranger, 1);

    CompletableFuture<Outcome> waiting = jdbi.with(orders, 1).async().deduct("a", ONE);
    applied(jdbi.deduct("b", ONE));
    stranger.rollback();

    applied(waiting.join());
    assertThat(orders()).containsExactly(1);
  }

  @Test
  void joinedItRunsAtOnceAndAFailureUndoesOnlyItsCall() throws SQLException {
    applied(jdbi.reserve("hold", TTL, ONE));
    Connection connection = begin();
    Headroom joined = jdbi.in(connection);

    applied(joined.with(orders, 1).deduct("a", ONE));
    assertThatThrownBy(() -> joined.with(orders, 2).with(orders, 1).confirm("hold"))
        .isInstanceOf(NotAppliedException.class)
        .hasCauseInstanceOf(SQLException.class);
    assertThat(orders()).isEmpty();
    connection.commit();

    assertThat(orders()).containsExactly(1);
    assertState("hold", RequestState.HELD);
    assertUsed(SHOES, 2);
  }

  private boolean isPostgres() {
    return fixture.url().startsWith("jdbc:postgresql:");
  }

  private List<CompletableFuture<Outcome>> inOneBatch(
      Function<AsyncHeadroom, List<CompletableFuture<Outcome>>> calls) {
    Gate gate = new Gate();
    Headroom gated = start(settings -> settings.maxTransactions(1).listener(gate)).view();
    gate.stall(gated);
    try {
      return calls.apply(gated.async());
    } finally {
      gate.open();
    }
  }
}
