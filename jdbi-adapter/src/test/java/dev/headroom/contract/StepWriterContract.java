package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Write;
import dev.headroom.Writes;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.spi.ForwardingHeadroom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A step that is sent twice, as a webhook is, reaches a writer once. */
abstract class StepWriterContract extends SqlTopic {
  private static final Line ONE = SHOES.line(1);

  private final AtomicInteger rows = new AtomicInteger();

  /** Writes an even row for each call that is applied, and an odd one for a pay-back. */
  private final BatchWriter<String> payments =
      new BatchWriter<>() {
        @Override
        public void write(Connection connection, List<Entry<String>> applied) throws SQLException {
          insert(connection, applied.size(), 0);
        }

        @Override
        public void writeRejected(Connection connection, List<Entry<String>> rejected)
            throws SQLException {
          insert(connection, rejected.size(), 1);
          if (rejected.get(0).value().equals("bad")) {
            throw new SQLException("bad");
          }
        }

        private void insert(Connection connection, int count, int parity) throws SQLException {
          for (int i = 0; i < count; i++) {
            insertOrder(connection, 2 * rows.incrementAndGet() + parity);
          }
        }
      };

  StepWriterContract(SqlFixture fixture) {
    super(fixture);
  }

  @Test
  void aLatePaymentIsPaidBackOnceAndGetsNoGoods() {
    expire("hold", ONE);

    Outcome first = rejected(Reason.EXPIRED, paying(jdbi).confirm("hold"));

    assertReplays(first, paying(jdbi).confirm("hold"));
    assertReplays(first, paying(anotherNode()).confirmOrRetake("hold"));
    assertReplays(first, paying(jdbi).async().confirm("hold", ONE).join());
    assertWritten(0, 1);
    assertUsed(SHOES, 0);
  }

  @Test
  void aRefusedRetakeStandsAfterARestockUnlessItIsTriedWithoutAWriter() {
    expire("hold", SHOES.line(10));
    applied(jdbi.deduct("other", ONE));
    Outcome first = rejected(Reason.INSUFFICIENT, paying(jdbi).confirmOrRetake("hold"));
    receive(ONE);

    assertReplays(first, paying(jdbi).confirmOrRetake("hold"));
    assertUsed(SHOES, 1);

    applied(jdbi.confirmOrRetake("hold"));
    assertReplays(first, paying(jdbi).confirm("hold"));
    assertWritten(0, 1);
  }

  @Test
  void aRefusalThatNoWriterGotBindsNobody() {
    expire("hold", ONE);
    rejected(Reason.EXPIRED, jdbi.confirm("hold"));
    assertThatThrownBy(() -> jdbi.with(payments, "bad").confirm("hold"))
        .isInstanceOf(NotAppliedException.class);

    applied(paying(jdbi).confirmOrRetake("hold"));

    assertWritten(1, 0);
  }

  @Test
  void everyStepsRefusalReachesAWriterOnce() {
    applied(jdbi.reserve("released", TTL, ONE));
    applied(jdbi.release("released"));
    applied(jdbi.reserve("confirmed", TTL, ONE));
    applied(jdbi.confirm("confirmed"));
    applied(jdbi.restock("hats", HATS.line(1)));
    applied(jdbi.deduct("sold", HATS.line(1)));
    rejected(Reason.INSUFFICIENT, jdbi.reserve("large", TTL, SHOES.line(50)));
    applied(jdbi.setFloor("floor", SOCKS, 1));
    Headroom paying = paying(jdbi);

    refusedOnce(Reason.RELEASED, () -> paying.confirm("released", ONE));
    refusedOnce(Reason.RELEASED, () -> paying.settle("released", ONE));
    refusedOnce(Reason.RELEASED, () -> paying.extend("released", TTL));
    refusedOnce(Reason.ALREADY_CONFIRMED, () -> paying.release("confirmed"));
    refusedOnce(Reason.ALREADY_CONFIRMED, () -> paying.settle("confirmed", ONE));
    refusedOnce(Reason.ORIGINAL_REJECTED, () -> paying.confirm("large"));
    refusedOnce(Reason.INSUFFICIENT, () -> paying.cancel("hats"));
    refusedOnce(Reason.NOT_REVERSIBLE, () -> paying.cancel("floor"));

    assertWritten(0, 8);
  }

  @Test
  void aStepThatCameTooEarlyIsRefusedOnceAndTheRequestStillArrives() {
    Headroom paying = paying(jdbi);
    Outcome first = refusedOnce(Reason.UNKNOWN_REQUEST, () -> paying.confirm("hold"));
    refusedOnce(Reason.UNKNOWN_REQUEST, () -> paying.extend("hold", TTL));
    refusedOnce(Reason.UNKNOWN_REQUEST, () -> paying.settle("sale", ONE));
    refusedOnce(Reason.UNKNOWN_REQUEST, () -> paying.refund("back", "sale", ONE));
    rejected(Reason.UNKNOWN_REQUEST, jdbi.confirm("hold"));
    assertThat(jdbi.request("hold")).isEmpty();

    applied(jdbi.reserve("hold", TTL, ONE));
    applied(jdbi.deduct("sale", ONE));

    assertReplays(first, paying.confirm("hold"));
    assertReplays(first, paying.refund("back", "sale", ONE));
    assertState("hold", RequestState.HELD);
    assertUsed(SHOES, 2);
    assertWritten(0, 4);
  }

  @Test
  void anUndoThatIsEarlyTooKeepsTheRefusal() {
    Outcome first = rejected(Reason.UNKNOWN_REQUEST, paying(jdbi).confirm("hold"));

    assertThat(applied(jdbi.release("hold")).early()).isTrue();
    rejected(Reason.RELEASED, jdbi.reserve("hold", TTL, ONE));

    assertReplays(first, paying(jdbi).confirm("hold"));
  }

  @Test
  void linesMakeAnotherStepOnlyIfTheyWereTheReason() {
    applied(jdbi.reserve("hold", TTL, SHOES.line(2)));
    Headroom paying = paying(jdbi);
    Outcome first = rejected(Reason.EXCEEDS_ORIGINAL, paying.confirm("hold", SHOES.line(3)));
    applied(jdbi.increase("more", "hold", ONE));

    assertReplays(first, paying.confirm("hold", SHOES.line(3)));
    refusedOnce(Reason.EXCEEDS_ORIGINAL, () -> paying.confirm("hold", SHOES.line(4)));
    applied(paying.confirm("hold", ONE));

    assertReplays(first, paying.confirm("hold", SHOES.line(3)));
    assertWritten(1, 2);
  }

  @Test
  void aRequestKeepsABoundedNumberOfRefusals() {
    applied(jdbi.reserve("hold", TTL, ONE));
    for (int amount = 2; amount < 10; amount++) {
      rejected(Reason.EXCEEDS_ORIGINAL, paying(jdbi).confirm("hold", SHOES.line(amount)));
    }

    assertConflicts(() -> paying(jdbi).confirm("hold", SHOES.line(10)));

    applied(paying(jdbi).confirm("hold", ONE));
    assertWritten(1, 8);
  }

  @Test
  void aConfirmThatIsRepeatedAfterACancelIsNotPaidBack() {
    applied(jdbi.reserve("hold", TTL, ONE));
    applied(paying(jdbi).confirm("hold"));
    applied(jdbi.cancel("hold"));

    assertSince(Reason.CANCELLED, paying(jdbi).confirm("hold"));

    assertWritten(1, 0);
  }

  @Test
  void anExtensionReachesAWriterAgainOnlyIfItAsksForALaterDeadline() {
    applied(jdbi.reserve("hold", TTL, ONE));
    Outcome first = applied(paying(jdbi).extend("hold", HOUR));
    assertReplays(first, paying(jdbi).extend("hold", HOUR));
    assertWritten(1, 0);

    clock.advance(TTL);
    assertThat(applied(paying(jdbi).extend("hold", HOUR)).expiresAt())
        .contains(START.plus(TTL).plus(HOUR));
    clock.advance(HOUR);
    refusedOnce(Reason.EXPIRED, () -> paying(jdbi).extend("hold", HOUR));
    assertWritten(2, 1);
  }

  @Test
  void repeatsInOneBatchReachTheWriterOnce() {
    expire("hold", ONE);
    Gate gate = new Gate();
    Headroom gated = start(settings -> settings.maxTransactions(1).listener(gate)).view();
    gate.stall(gated);
    var async = paying(gated).async();
    List<CompletableFuture<Outcome>> calls =
        List.of(
            async.confirm("hold"),
            async.confirmOrRetake("hold"),
            async.confirm("late"),
            gated.async().reserve("late", TTL, ONE),
            async.confirm("late"));
    gate.open();

    assertReplays(rejected(Reason.EXPIRED, calls.get(0).join()), calls.get(1).join());
    assertReplays(rejected(Reason.UNKNOWN_REQUEST, calls.get(2).join()), calls.get(4).join());
    applied(calls.get(3).join());
    assertWritten(0, 2);
  }

  @Test
  void twoNodesThatRaceHandItOverOnce() {
    Headroom other = anotherNode();
    for (int i = 0; i < 10; i++) {
      CompletableFuture<Outcome> here = paying(jdbi).async().confirm("late-" + i);
      CompletableFuture<Outcome> there = paying(other).async().confirm("late-" + i);
      assertThat(List.of(here.join().replayed(), there.join().replayed())).contains(true, false);
    }
    assertWritten(0, 10);
  }

  @Test
  void joinedARefusalStandsIfTheCallerCommits() throws SQLException {
    expire("hold", ONE);
    Connection connection = begin();
    Headroom joined = paying(jdbi.in(connection));
    rejected(Reason.EXPIRED, joined.confirm("hold"));
    rejected(Reason.UNKNOWN_REQUEST, joined.confirm("late"));
    connection.rollback();

    Outcome expired = refusedOnce(Reason.EXPIRED, () -> joined.confirm("hold"));
    Outcome unknown = refusedOnce(Reason.UNKNOWN_REQUEST, () -> joined.confirm("late"));
    applied(jdbi.in(connection).reserve("late", TTL, ONE));
    connection.commit();

    assertReplays(expired, paying(jdbi).confirm("hold"));
    assertReplays(unknown, paying(jdbi).confirm("late"));
    assertUsed(SHOES, 1);
    assertWritten(0, 2);
  }

  @Test
  void retentionCountsFromTheRefusal() {
    Headroom keeping = keeping(DAY);
    expire("hold", ONE);
    rejected(Reason.EXPIRED, jdbi.confirm("hold"));
    clock.advance(Duration.ofHours(20));
    Outcome expired = rejected(Reason.EXPIRED, paying(jdbi).confirm("hold"));
    Outcome unknown = rejected(Reason.UNKNOWN_REQUEST, paying(jdbi).confirm("never"));

    clock.advance(Duration.ofHours(20));
    keeping.maintenance().purge();
    assertReplays(expired, paying(jdbi).confirm("hold"));
    assertReplays(unknown, paying(jdbi).confirm("never"));

    clock.advance(Duration.ofHours(5));
    keeping.maintenance().purge();
    assertThat(jdbi.request("hold")).isEmpty();
    rejected(Reason.UNKNOWN_REQUEST, paying(jdbi).confirm("never"));
  }

  @Test
  void forgettingErasesTheShortfallAndKeepsTheRefusal() {
    Counter ann = SPEND.of(1).counter("ann");
    expire("hold", ann.line(1));
    applied(jdbi.consume(ann.line(1)));
    rejected(Reason.INSUFFICIENT, paying(jdbi).confirmOrRetake("hold"));

    jdbi.forget(List.of(ann));

    assertSince(Reason.INSUFFICIENT, paying(jdbi).confirmOrRetake("hold"));
    assertWritten(0, 1);
  }

  @Test
  void aRefusalForItsLinesOutlastsTheForgettingOfOne() {
    Counter ann = SPEND.of(9).counter("ann");
    applied(jdbi.reserve("hold", TTL, List.of(ONE, ann.line(1))));
    List<Line> tooMuch = List.of(ONE, ann.line(2));
    Outcome first = rejected(Reason.EXCEEDS_ORIGINAL, paying(jdbi).confirm("hold", tooMuch));

    jdbi.forget(List.of(ann));

    assertReplays(first, paying(jdbi).confirm("hold", tooMuch));
    applied(paying(jdbi).confirm("hold", ONE));
    assertWritten(1, 1);
  }

  @Test
  void aWrapperSeesACallWithAWriterJoinedOrNot() throws SQLException {
    AtomicInteger seen = new AtomicInteger();
    Connection connection = begin();
    for (Headroom inner : List.of(jdbi, jdbi.in(connection))) {
      Headroom wrapper =
          new ForwardingHeadroom() {
            @Override
            protected Headroom delegate() {
              return inner;
            }

            @Override
            protected <R> R intercept(Write write, Writes<R> next) {
              seen.incrementAndGet();
              return next.submit(write);
            }
          };
      assertThat(paying(wrapper).tenant("t").confirm("late").isApplied()).isFalse();
    }
    connection.commit();

    assertThat(seen).hasValue(2);
    assertWritten(0, 1);
  }

  private Headroom paying(Headroom view) {
    return view.with(payments, "payment");
  }

  private void expire(String id, Line line) {
    applied(jdbi.reserve(id, TTL, line));
    clock.advance(TTL);
  }

  private static Outcome refusedOnce(Reason reason, Supplier<Outcome> step) {
    Outcome first = rejected(reason, step.get());
    assertReplays(first, step.get());
    return first;
  }

  private void assertWritten(int applied, int paidBack) {
    assertThat(orders()).filteredOn(row -> row % 2 == 0).as("applied").hasSize(applied);
    assertThat(orders()).filteredOn(row -> row % 2 == 1).as("paid back").hasSize(paidBack);
  }
}
