package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Lot;
import dev.headroom.Movement;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Repair;
import dev.headroom.RequestRecord;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever was changed by hand is found, told of and put back. */
class RepairTest extends OnEveryDatabase {
  private JdbiHeadroom headroom;

  @BeforeEach
  void sell() {
    headroom = builder().retention(DAY).build();
    headroom.restock("delivery", SHOES.line(20)).orThrow();
    headroom.restock("lot", SHOES.line(10), clock.instant().plus(DAY.multipliedBy(9))).orThrow();
    headroom.setFloor("safety", SHOES, 2).orThrow();
    headroom.deduct("sold", SHOES.line(1)).orThrow();
    headroom.reserve("cart", DAY.multipliedBy(5), SHOES.line(3)).orThrow();
    clock.advance(DAY.multipliedBy(2));
    headroom.maintenance().purge();
  }

  @AfterEach
  void close() {
    headroom.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      UPDATE headroom_counter SET used_amount = used_amount + 7 | Add -7 to used
      UPDATE headroom_counter SET limit_amount = 29             | Add -1 to the limit
      UPDATE headroom_counter SET floor_amount = 0              | Add 2 to the floor
      UPDATE headroom_counter SET details = NULL                | Add 6 to what lapses at 2020-03-11T10:00:00Z
      UPDATE headroom_counter SET details = 'oops'              | Restore the counter's row
      DELETE FROM headroom_counter                              | Restore the counter's row
      DELETE FROM headroom_hold                                 | Restore the row by which 'cart' holds 3 until
      UPDATE headroom_hold SET amount = 5                       | Delete the row by which 'cart' holds 5 until
      UPDATE headroom_hold SET expires_at = expires_at + 1      | Delete the row by which 'cart' holds 3 until
      """)
  void aChangeByHandIsPutBack(String tampering, String step) {
    StockLevel level = headroom.level(SHOES);
    List<Lot> lots = headroom.lots(SHOES);
    execute(tampering);

    assertThat(headroom.maintenance().reconcile().drifted()).isOne();
    Repair repair = headroom.maintenance().planRepairs().get(0);
    assertThat(repair.steps()).anyMatch(said -> said.startsWith(step));
    assertThat(headroom.maintenance().reconcile().drifted()).as("a plan changes nothing").isOne();
    repair.apply("ticket-7").orThrow();

    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    assertThat(headroom.level(SHOES))
        .returns(level.balance(), StockLevel::balance)
        .returns(level.floor(), StockLevel::floor)
        .returns(level.held(), StockLevel::held);
    assertThat(headroom.balance(SHOES, clock.instant().minusSeconds(1))).isEqualTo(level.balance());
    assertThat(headroom.lots(SHOES)).isEqualTo(lots);
    assertThat(headroom.request("ticket-7").map(RequestRecord::operation))
        .contains(Operation.REPAIR);
    assertThat(headroom.history(SHOES, 0, 99))
        .last()
        .returns(Operation.REPAIR, HistoryEntry::operation)
        .returns(level.balance(), HistoryEntry::balance);
    assertThat(repair.apply("ticket-7").replayed()).isTrue();
    assertThat(repair.apply("ticket-8"))
        .isEqualTo(new Outcome.Rejected(Reason.STALE_LEVEL, List.of(), false));
    clock.advance(DAY.multipliedBy(3));
    assertThat(headroom.deduct("the-rest", SHOES.line(27)).isApplied()).isTrue();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void salesBetweenThePlanAndTheRepairSurvive() {
    execute("UPDATE headroom_counter SET used_amount = used_amount + 7");
    Repair repair = headroom.maintenance().planRepairs().get(0);
    headroom.deduct("meanwhile", SHOES.line(2)).orThrow();

    repair.apply("ticket-7").orThrow();

    assertThat(headroom.balance(SHOES).used()).isEqualTo("6");
  }

  @Test
  void whatIsDueIsDoneOnTheRightFigures() {
    clock.advance(DAY.multipliedBy(8));
    Balance right = headroom.balance(SHOES);
    execute("UPDATE headroom_counter SET used_amount = used_amount + 25");

    Outcome.Applied repaired =
        headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    assertThat(repaired.movements()).map(Movement::balance).containsExactly(right);
    assertThat(headroom.balance(SHOES)).isEqualTo(right);
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aBucketWhoseRowWasDeletedHasGainedSinceItsLastWrite() {
    Counter bucket = Limit.named("api").of(10).refilling(1, MINUTE).counter("k");
    headroom.deduct("calls", bucket.line(6)).orThrow();
    clock.advance(MINUTE.multipliedBy(3));
    for (String ticket : List.of("first", "second")) {
      execute("DELETE FROM headroom_counter WHERE kind = 'refill'");
      headroom.maintenance().planRepairs().get(0).apply(ticket).orThrow();
    }
    clock.advance(MINUTE);

    assertThat(headroom.balance(bucket).used()).isEqualTo("2");
    headroom.deduct("rest", bucket.line(8)).orThrow();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aHoldThatCouldNeverExpireIsFoundPastItsDeadline() {
    execute("DELETE FROM headroom_hold");
    clock.advance(DAY.multipliedBy(3));

    headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    assertThat(headroom.maintenance().sweep()).isOne();
    assertThat(headroom.balance(SHOES).used()).isEqualTo("1");
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aRowThatWasDeletedAndUsedAgainGetsBothItsLives() {
    Counter socks = WAREHOUSE.counter("socks");
    headroom.restock("socks", socks.line(5)).orThrow();
    headroom.deduct("pair", socks.line(2)).orThrow();
    execute("DELETE FROM headroom_counter WHERE item_key = 'socks'");
    headroom.restock("again", socks.line(100)).orThrow();

    headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    assertThat(headroom.balance(socks).available()).isEqualTo("103");
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aDeletedLimitGetsItsOverrideAndItsResetsBack() {
    Counter card = Limit.named("spend").of(100).counter("card");
    headroom.reset("goodwill", card).orThrow();
    headroom.deduct("payment", card.line(7)).orThrow();
    headroom.setLimit("cut", card, 10).orThrow();
    execute("DELETE FROM headroom_counter WHERE item_key = 'card'");

    headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    headroom.cancel("payment").orThrow();
    assertThat(headroom.balance(card).available()).isEqualTo("10");
  }

  @Test
  void aDeletedWindowGetsItsStartAndItsEndBack() {
    Window day = Window.day(ZoneId.of("Asia/Seoul")).startingAt(LocalTime.of(4, 0));
    Counter thatDay = Limit.named("spend").per(day).of(100).counter("card").at(clock.instant());
    String inTheView =
        "headroom_limit WHERE used = 8 AND window_start = TIMESTAMP '2020-03-03 19:00:00'"
            + " AND window_end = TIMESTAMP '2020-03-04 19:00:00'";
    headroom.deduct("payment", thatDay.line(7)).orThrow();
    headroom.consume(thatDay.line(1)).orThrow();
    assertThat(rowsIn(inTheView)).isOne();
    clock.advance(DAY);
    execute("DELETE FROM headroom_counter WHERE item_key = 'card'");

    headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    assertThat(rowsIn(inTheView)).isOne();
    assertThat(headroom.cancel("payment").orThrow().movements().get(0).balance().resetsAt())
        .isEqualTo(thatDay.window().map(Window.Span::end));
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void aLevelFromBeforeTheRowWasDeletedCannotOverruleANewerCount() {
    Counter socks = WAREHOUSE.counter("socks");
    headroom.restock("socks", socks.line(20)).orThrow();
    headroom.recount("first", headroom.level(socks).counted(20)).orThrow();
    StockLevel old = headroom.level(socks);
    clock.advance(MINUTE);
    headroom.recount("newer", headroom.level(socks).counted(15)).orThrow();
    execute("DELETE FROM headroom_counter WHERE item_key = 'socks'");

    headroom.maintenance().planRepairs().get(0).apply("ticket-7").orThrow();

    assertThat(headroom.recount("older", old.counted(18)))
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(Reason.STALE_LEVEL));
    assertThat(headroom.level(socks).onHand()).isEqualTo("15");
    headroom.recount("newest", headroom.level(socks).counted(14)).orThrow();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void damagedHistoryIsNothingToGoBy() {
    execute("UPDATE headroom_ledger SET body = 'oops' WHERE kind = 'H'");
    Repair repair = headroom.maintenance().planRepairs().get(0);

    assertThat(repair.steps()).isEmpty();
    assertThatThrownBy(() -> repair.apply("ticket-7")).hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "UPDATE headroom_counter SET used_amount = 20,  0, 3",
    "UPDATE headroom_counter SET used_amount = 20, 10, 0",
    "UPDATE headroom_counter SET details = 'oops',  0, 3",
    "DELETE FROM headroom_counter,                  0, 3"
  })
  void aBucketIsPutBackAndNeverHoldsMoreThanItsAmount(String tampering, int days, int used) {
    Counter bucket = Limit.named("api").of(25).refilling(1, DAY).counter("k");
    headroom.consume(bucket.line(3)).orThrow();
    execute(tampering + " WHERE kind = 'refill'");
    clock.advance(DAY.multipliedBy(days));

    headroom.maintenance().planRepairs().get(0).apply("ticket-8").orThrow();

    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    assertThat(headroom.balance(bucket).used()).isEqualTo(Integer.toString(used));
    headroom.consume(bucket.line(25 - used)).orThrow();
    clock.advance(DAY);
    assertThat(headroom.balance(bucket).available()).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"DELETE FROM headroom_counter", "UPDATE headroom_counter SET details = NULL"})
  void debtsNamedLotsAndAllocationsOutlastTheirRow(String tampering) {
    Counter batch = SHOES.lot("B17");
    headroom.setFloor("backorders", SHOES, -9).orThrow();
    headroom.reserve("paid", DAY, SHOES.line(30)).orThrow();
    headroom.allocate("paid").orThrow();
    headroom.restock("batch", batch.line(3)).orThrow();
    List<StockLevel> levels = List.of(headroom.level(SHOES), headroom.level(batch));
    execute(tampering);

    headroom.maintenance().planRepairs().get(0).apply("repair").orThrow();

    assertThat(List.of(headroom.level(SHOES), headroom.level(batch)))
        .map(StockLevel::onHand)
        .isEqualTo(levels.stream().map(StockLevel::onHand).toList());
    headroom.restock("more", batch.line(1)).orThrow();
    headroom.release("paid").orThrow();
    assertThat(headroom.balance(batch).available()).isEqualTo("4");
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }
}
