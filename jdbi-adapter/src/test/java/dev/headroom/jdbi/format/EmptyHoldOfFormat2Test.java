package dev.headroom.jdbi.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Change;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Format 2 gave a hold of nothing no row, so only a call that names it can find it. */
class EmptyHoldOfFormat2Test extends OnEveryDatabase {
  @Test
  void itExpiresOnTimeAndReachesTheFeedOnceACallHasNamedIt() {
    try (JdbiHeadroom headroom = builder().build()) {
      headroom.restock("delivery", SHOES.line(5)).orThrow();
      for (String id : List.of("extended", "late", "untouched")) {
        headroom.reserve(id, MINUTE, SHOES.line(0)).orThrow();
      }
      execute("DELETE FROM headroom_hold");
      String flag = ",\"emptyRow\":true";
      assertThat(
              execute(
                  "UPDATE headroom_ledger SET body = REPLACE(body, ?, '') WHERE body LIKE ?",
                  flag,
                  "%" + flag + "%"))
          .isEqualTo(3);
      headroom.extend("extended", DAY).orThrow();
      clock.advance(DAY);

      assertThat(headroom.maintenance().sweep()).isOne();
      for (String id : List.of("extended", "late", "late")) {
        assertThat(((Outcome.Rejected) headroom.confirm(id)).reason()).isEqualTo(Reason.EXPIRED);
      }

      assertThat(headroom.changes("", 100))
          .filteredOn(change -> change.operation() == Operation.EXPIRE)
          .extracting(Change::requestId, Change::counters)
          .containsExactlyInAnyOrder(
              tuple("extended", List.of(SHOES)), tuple("late", List.of(SHOES)));
      assertThat(headroom.request("untouched").orElseThrow().state())
          .isEqualTo(RequestState.EXPIRED);
      assertThat(headroom.level(SHOES).held()).isZero();
      assertThat(headroom.balance(SHOES).available()).isEqualTo("5");
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    }
  }
}
