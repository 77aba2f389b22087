package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Lot;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A caller in REPEATABLE READ whose snapshot is older than the latest commits. InnoDB lets a call
 * see past it. Other databases may fail the call instead, but none may give a stale verdict.
 */
abstract class OldSnapshotContract extends SqlTopic {
  OldSnapshotContract(SqlFixture fixture) {
    super(fixture);
  }

  private Connection connection;

  @BeforeEach
  void takeASnapshot() throws SQLException {
    applied(headroom.reserve("old cart", TTL, SOCKS.line(1)));
    connection = begin();
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(jdbi.in(connection).balance(SHOES)).isEqualTo(balance(10, 0));
    assertThat(jdbi.in(connection).request("old cart")).isPresent();
  }

  @Test
  void cannotTakeWhatWasSoldSince() throws SQLException {
    applied(anotherNode().deduct("other", SHOES.line(8)));

    Outcome outcome = commit(joined -> joined.deduct("order", SHOES.line(3)));

    assertThat(rejected(Reason.INSUFFICIENT, outcome).shortfalls())
        .containsExactly(shortOf(SHOES, 3, 2));
  }

  @Test
  void aLateCountRunsAgainWhatHasHappenedSince() throws SQLException {
    Headroom other = anotherNode();
    applied(other.restock("lot", SHOES.line(4), START.plus(DAY)));
    StockLevel level = other.level(SHOES);
    clock.advance(TTL.dividedBy(2));
    applied(other.reserve("cart", DAY, SHOES.line(4)));
    applied(other.capture("parcel", "cart", SHOES.line(1)));

    applied(commit(joined -> joined.recount("count", level.counted(12))));

    applied(other.release("cart"));
    assertThat(other.lots(SHOES)).containsExactly(new Lot(START.plus(DAY), n(1)));
  }

  @Test
  void getsWhatWasReceivedSince() throws SQLException {
    applied(anotherNode().restock("more", SHOES.line(5)));

    assertThat(applied(commit(joined -> joined.deduct("order", SHOES.line(15)))).movements())
        .containsExactly(new Movement(SHOES, n(15), n(0), balance(15, 15)));
  }

  @Test
  void getsAnItemThatWasFirstReceivedSince() throws SQLException {
    applied(anotherNode().restock("hats", HATS.line(1)));

    applied(commit(joined -> joined.deduct("order", HATS.line(1))));
  }

  @Test
  void replaysARequestThatWasRecordedSince() throws SQLException {
    Outcome first = applied(anotherNode().deduct("order", DAILY.line(1)));

    assertReplays(first, commit(joined -> joined.deduct("order", DAILY.line(1))));
  }

  @Test
  void readsAHoldThatWasReservedSinceOnceItHasConfirmedIt() throws SQLException {
    assumeTrue(isInnoDb(), "only there does a changed row show past the snapshot");
    applied(anotherNode().deduct("elsewhere", SHOES.line(2)));
    Outcome first = applied(headroom.reserve("cart", TTL, SHOES.line(1)));

    applied(
        commit(
            joined -> {
              Outcome confirmed = joined.confirm("cart");
              assertThat(joined.request("cart").orElseThrow().outcome()).isEqualTo(first);
              return confirmed;
            }));
  }

  @Test
  void confirmsAHoldThatWasReservedSince() throws SQLException {
    applied(anotherNode().reserve("cart", TTL, SHOES.line(1)));

    applied(commit(joined -> joined.confirm("cart")));
  }

  @Test
  void confirmsAHoldThatThisInstanceHasReservedSince() throws SQLException {
    applied(headroom.reserve("cart", TTL, SHOES.line(1)));

    applied(commit(joined -> joined.confirm("cart")));
  }

  @Test
  void cannotConfirmAHoldThatWasReleasedSince() throws SQLException {
    applied(anotherNode().release("old cart"));

    rejected(Reason.RELEASED, commit(joined -> joined.confirm("old cart")));
  }

  @Test
  void cannotExpireAHoldThatWasConfirmedSince() throws SQLException {
    applied(anotherNode().confirm("old cart"));
    clock.advance(TTL);

    rejected(Reason.INSUFFICIENT, commit(joined -> joined.deduct("order", SOCKS.line(10))));
  }

  @Test
  void getsWhatAHoldHadThatWasReservedAndHasExpiredSince() throws SQLException {
    applied(anotherNode().reserve("cart", TTL, SHOES.line(10)));
    clock.advance(TTL);

    assertThat(applied(commit(joined -> joined.deduct("order", SHOES.line(1)))).movements())
        .containsExactly(new Movement(SHOES, n(1), n(0), balance(10, 1)));
  }

  @Test
  void getsWhatAHoldHadThatHasGrownAndExpiredSince() throws SQLException {
    applied(anotherNode().adjust("more", "old cart", List.of(SOCKS.line(10), SHOES.line(10))));
    clock.advance(TTL);

    applied(commit(joined -> joined.reserve("cart", TTL, List.of(SOCKS.line(10), SHOES.line(10)))));
  }

  @Test
  void cannotExpireAHoldThatWasExtendedSince() throws SQLException {
    applied(anotherNode().extend("old cart", TTL.multipliedBy(2)));
    clock.advance(TTL);

    assertThat(
            rejected(Reason.INSUFFICIENT, commit(joined -> joined.deduct("order", SOCKS.line(10))))
                .shortfalls())
        .containsExactly(shortOf(SOCKS, 10, 9));
  }

  @Test
  void meetsALimitThatWasSetSince() throws SQLException {
    applied(anotherNode().setLimit("cut", DAILY, 5));

    rejected(Reason.INSUFFICIENT, commit(joined -> joined.deduct("order", DAILY.line(6))));
  }

  @Test
  void drawsOnWhatIsLeftAndSpendsALotThatWasReceivedSince() throws SQLException {
    applied(anotherNode().transfer("move", SHOES.line(9), HATS));
    applied(anotherNode().restock("lot", SOCKS.line(5), MIDNIGHT));

    applied(commit(joined -> joined.deduct("order", Draw.of(3).from(SHOES, SOCKS))));

    assertThat(headroom.lots(SOCKS)).containsExactly(new Lot(MIDNIGHT, n(3)));
  }

  @Test
  void cannotCaptureWhatWasCapturedSince() throws SQLException {
    applied(anotherNode().capture("first", "old cart", SOCKS.line(1)));

    rejected(
        Reason.EXCEEDS_ORIGINAL,
        commit(joined -> joined.capture("second", "old cart", SOCKS.line(1))));
  }

  @Test
  void aResetSparesAHoldThatWasReservedSince() throws SQLException {
    applied(anotherNode().deduct("call", ROLLING.line(6)));
    applied(anotherNode().reserve("hold", TTL, ROLLING.line(3)));

    applied(commit(joined -> joined.reset("reset", ROLLING)));

    assertUsed(ROLLING, 3);
  }

  @Test
  void readsItsSnapshotOfACounterThatItHasNotWritten() {
    applied(anotherNode().reserve("cart", TTL, SHOES.line(4)));

    assertThat(jdbi.in(connection).level(SHOES))
        .returns(balance(10, 0), StockLevel::balance)
        .returns(n(0), StockLevel::held);
  }

  @Test
  void readsTheNewHoldsOfACounterThatItHasWritten() throws SQLException {
    applied(anotherNode().reserve("cart", TTL, SHOES.line(4)));

    StockLevel level = commit(joined -> levelAfterSellingOne(joined, SHOES));

    assertThat(level)
        .returns(balance(10, 5), StockLevel::balance)
        .returns(n(4), StockLevel::held)
        .returns(n(9), StockLevel::onHand);
  }

  @ParameterizedTest(name = "confirmed: {0}")
  @ValueSource(booleans = {false, true})
  void readsNoClosedHoldOfACounterThatItHasWritten(boolean confirmed) throws SQLException {
    applied(confirmed ? anotherNode().confirm("old cart") : anotherNode().release("old cart"));

    StockLevel level = commit(joined -> levelAfterSellingOne(joined, SOCKS));

    // A confirm leaves the counter alone. Without InnoDB's newest rows, all is then of the
    // snapshot.
    boolean asInTheSnapshot = confirmed && !isInnoDb();
    assertThat(level)
        .returns(n(asInTheSnapshot ? 1 : 0), StockLevel::held)
        .returns(n(confirmed && !asInTheSnapshot ? 8 : 9), StockLevel::onHand);
  }

  @Test
  void doesNotGiveBackInItsReadsAHoldThatWasSweptSince() throws SQLException {
    clock.advance(TTL);
    assertThat(headroom.maintenance().sweep()).isOne();

    assertThat(commit(joined -> levelAfterSellingOne(joined, SOCKS)).balance())
        .isEqualTo(balance(10, 1));
  }

  private static StockLevel levelAfterSellingOne(Headroom joined, Counter item) {
    applied(joined.deduct("order", item.line(1)));
    StockLevel level = joined.level(item);
    assertThat(joined.balance(item)).isEqualTo(level.balance());
    return level;
  }

  /** Makes the call and commits, in a new transaction if the old one cannot give a verdict. */
  private <T> T commit(Function<Headroom, T> call) throws SQLException {
    T outcome;
    try {
      outcome = call.apply(jdbi.in(connection));
    } catch (TransactionRolledBackException e) {
      if (isInnoDb()) {
        throw e;
      }
      connection.rollback();
      outcome = call.apply(jdbi.in(connection));
    }
    connection.commit();
    return outcome;
  }
}
