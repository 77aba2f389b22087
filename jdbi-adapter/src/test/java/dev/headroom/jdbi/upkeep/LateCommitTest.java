package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.sql.Connection;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The feed beside callers' transactions. */
class LateCommitTest extends OnEveryDatabase {
  private static final Counter SOCKS = WAREHOUSE.counter("socks");

  @Test
  void anOpenTransactionDelaysNobodyAndIsNotMissedHoweverLate() throws Exception {
    String cursor;
    try (Connection late = fixture.connect();
        Connection undone = fixture.connect();
        JdbiHeadroom headroom = builder().build()) {
      headroom
          .restock(
              "delivery", List.of(SHOES.line(5), SOCKS.line(5), WAREHOUSE.counter("hats").line(5)))
          .orThrow();
      headroom.in(late).deduct("late", SHOES.line(1)).orThrow();
      headroom.in(undone).deduct("undone", WAREHOUSE.counter("hats").line(1)).orThrow();
      clock.advance(DAY);
      headroom.deduct("prompt", SOCKS.line(1)).orThrow();

      List<Change> first = headroom.in(late).changes("", 10);
      assertThat(first).map(Change::requestId).containsExactly("delivery", "prompt");
      cursor = first.get(1).cursor();
      undone.rollback();
      late.commit();
    }

    try (JdbiHeadroom restarted = builder().build()) {
      assertThat(restarted.changes(cursor, 10)).map(Change::requestId).containsExactly("late");
    }
  }

  @Test
  void aJoinedConfirmComesAfterItsHold() {
    try (JdbiHeadroom headroom = builder().build()) {
      headroom.restock("delivery", SHOES.line(5)).orThrow();
      headroom.reserve("cart", MINUTE, SHOES.line(1)).orThrow();
      clock.advance(MINUTE.negated());
      headroom.inTransaction((connection, joined) -> joined.note("paid").confirm("cart").orThrow());

      assertThat(headroom.changes("", 10))
          .map(Change::operation, change -> change.note().orElse(""))
          .containsExactly(
              tuple(Operation.RESTOCK, ""),
              tuple(Operation.RESERVE, ""),
              tuple(Operation.CONFIRM, "paid"));
    }
  }

  @Test
  void aCallThatASavepointUndidKeepsNoBatchWaiting() throws Exception {
    try (Connection caller = fixture.connect();
        JdbiHeadroom headroom = builder().timeout(Duration.ofSeconds(5)).build()) {
      for (String id : List.of("a", "m")) {
        headroom.restock(id, List.of(SHOES.line(5), SOCKS.line(5))).orThrow();
      }
      assertThat(headroom.changes("", 10)).hasSize(2);
      Savepoint before = caller.setSavepoint();
      headroom.in(caller).deduct("b", SHOES.line(1)).orThrow();
      caller.rollback(before);

      headroom.deduct("z", SOCKS.line(1)).orThrow();

      assertThat(headroom.changes("", 10)).map(Change::requestId).containsExactly("a", "m", "z");
    }
  }
}
