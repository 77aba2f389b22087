package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.jdbi.SqlFixture;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
  void confirmsAHoldThatWasReservedSince() throws SQLException {
    applied(anotherNode().reserve("cart", TTL, SHOES.line(1)));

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

  /** Makes the call and commits, in a new transaction if the old one cannot give a verdict. */
  private Outcome commit(Function<Headroom, Outcome> call) throws SQLException {
    Outcome outcome;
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
