package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Lot;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Late counts and cancelled deliveries, which change what has happened since. */
abstract class RerunContract extends StockTopic {
  RerunContract(Way way) {
    super(way);
  }

  @Test
  void aLateLossMovesTheSalesSinceToTheNextLotAndTheyStayInItsRecall() {
    receive(OLD.line(5), SOON);
    receive(NEW.line(5), LATER);
    StockLevel level = headroom.level(SHOES);
    applied(headroom.deduct("order", SHOES.line(5)));

    applied(anotherNode().recount("count", level.counted(8)));

    assertThat(headroom.lots(SHOES)).containsExactly(left(NEW, LATER, 3));
    assertThat(headroom.claims(OLD, "", 10))
        .extracting(Claim::requestId, Claim::amount)
        .containsExactly(tuple("order", n(5)));
    clock.set(SOON);
    applied(headroom.refund("one", "order", SHOES.line(1)));
    assertThat(headroom.lots(SHOES)).containsExactly(left(NEW, LATER, 4));
    applied(headroom.cancel("order"));
    assertSettlesAt(SHOES, 5);
  }

  @Test
  void aLateLossTakesFromTheHoldsOfItsMomentThoughTheyHaveEnded() {
    receive(OLD.line(2), SOON);
    receive(NEW.line(4), LATER);
    for (String hold : List.of("released", "captured", "confirmed")) {
      clock.advance(Duration.ofSeconds(1));
      applied(headroom.reserve(hold, WEEK, SHOES.line(2)));
    }
    StockLevel level = headroom.level(SHOES);
    clock.advance(HOUR);
    applied(headroom.confirm("confirmed"));
    applied(headroom.capture("parcel", "captured", SHOES.line(1)));
    applied(headroom.release("released"));

    applied(anotherNode().recount("count", level.counted(3)));

    // At its moment it took three of the newer lot, and the released units covered two of those.
    assertOnHand(SHOES, 0);
    assertOnHand(OLD, 1);
    applied(headroom.cancel("confirmed"));
    assertThat(headroom.lots(SHOES)).containsExactly(left(OLD, SOON, 1));
  }

  @Test
  void aHoldThatIsCapturedInFullKeepsItsAge() {
    receive(OLD.line(1), SOON);
    receive(NEW.line(2), LATER);
    applied(headroom.reserve("older", WEEK, SHOES.line(1)));
    clock.advance(HOUR);
    applied(headroom.reserve("newer", WEEK, SHOES.line(2)));
    StockLevel level = headroom.level(SHOES);
    clock.advance(HOUR);
    applied(headroom.capture("parcel", "newer", SHOES.line(2)));

    applied(anotherNode().recount("count", level.counted(1)));

    assertHas("older", 0, units(OLD, SOON, 1));
  }

  @Test
  void aRerunKnowsThatASaleHadALotWhichItGaveBackAndThenGotAgain() {
    receive(OLD.line(1), SOON);
    applied(headroom.setFloor("floor", SHOES, -10));
    receive(NEW.line(1), LATER);
    applied(headroom.deduct("order", SHOES.line(3)));
    StockLevel level = headroom.level(SHOES);
    applied(headroom.restock("mistake", OLD.line(1), SOON));
    applied(headroom.refund("one", "order", SHOES.line(1)));
    applied(headroom.cancel("mistake"));
    assertHas("order", 0, units(OLD, SOON, 1), units(NEW, LATER, 1));

    applied(anotherNode().recount("count", level.counted(-2)));

    // Now the returned unit has gone to the item's own debt, and the order is still owed one.
    applied(headroom.refund("two", "order", SHOES.line(1)));
    assertThat(headroom.lots(SHOES)).isEmpty();
    applied(headroom.cancel("order"));
    assertThat(headroom.lots(SHOES)).containsExactly(left(OLD, SOON, 1));
  }

  @Test
  void aLateCountPutsTheDebtsInTheOrderThatTheyWouldHaveHad() {
    receive(SHOES.line(10));
    applied(headroom.setFloor("floor", SHOES, -5));
    StockLevel level = headroom.level(SHOES);
    applied(headroom.deduct("order", SHOES.line(10)));
    applied(headroom.deduct("backorder", SHOES.line(1)));
    applied(headroom.reserve("cart", WEEK, SHOES.line(2)));

    applied(headroom.recount("count", level.counted(8)));

    receive(OLD.line(2), SOON);
    receive(NEW.line(3), LATER);
    assertHas("backorder", 0, units(NEW, LATER, 1));
    assertHas("cart", 0, units(NEW, LATER, 2));
  }

  @Test
  void aStandInThatHasMovedInTheQueueIsRefundedInParts() {
    StockLevel empty = headroom.level(SHOES);
    receive(NEW.line(5), LATER);
    applied(headroom.charge("order", SHOES.line(2)));
    applied(headroom.reserve("cart", WEEK, SHOES.line(2)));
    applied(headroom.recount("count", empty.counted(-6)));
    receive(SHOES.line(2), SOON.plus(HOUR));
    receive(SHOES.line(5), SOON);

    applied(headroom.refund("first", "order", SHOES.line(1)));
    applied(headroom.refund("second", "order", NEW.line(1)));

    assertThat(headroom.lots(SHOES))
        .containsExactly(new Lot(SOON, n(3)), new Lot(SOON.plus(HOUR), n(1)));
  }

  @Test
  void aRefundDropsTheNewestDebtThoughOnlyAnOlderOneIsOnTheRecord() {
    receive(SHOES.line(2));
    applied(headroom.restock("mistake", OLD.line(3), SOON));
    applied(headroom.setFloor("floor", SHOES, -10));
    applied(headroom.deduct("order", SHOES.line(7)));
    applied(headroom.reserve("cart", WEEK, SHOES.line(1)));
    applied(headroom.cancel("mistake"));

    applied(anotherNode().refund("one", "order", SHOES.line(1)));

    // The order is owed 2 before the cart, and 2 after it.
    assertHas("order", 1, units(OLD, SOON, 3));
    receive(NEW.line(2), LATER);
    assertHas("cart", 1);
    receive(NEW.line(1), LATER);
    assertHas("cart", 0, units(NEW, LATER, 1));
    applied(headroom.cancel("order"));
    assertThat(headroom.lots(SHOES)).containsExactly(left(NEW, LATER, 2));
    assertOnHand(SHOES, 5);
  }

  @Test
  void theRefundOfALotThatTheSaleNeverHadDropsItsDebtFirst() {
    receive(NEW.line(2), LATER);
    applied(headroom.restock("mistake", OLD.line(2), SOON));
    applied(headroom.reserve("order", WEEK, SHOES.line(2)));
    applied(headroom.capture("first", "order", SHOES.line(1)));
    applied(headroom.adjust("less", "order", SHOES.line(0)));
    applied(headroom.cancel("mistake"));
    applied(headroom.setFloor("floor", SHOES, -10));
    applied(headroom.deduct("other", SHOES.line(2)));
    applied(headroom.increase("more", "order", SHOES.line(1)));
    applied(headroom.confirm("order"));
    assertHas("order", 1, units(OLD, SOON, 1));

    applied(anotherNode().refund("one", "order", OLD.line(1)));

    assertHas("order", 0, units(NEW, LATER, 1));
    assertThat(headroom.claims(NEW, "", 10))
        .extracting(Claim::requestId)
        .containsExactly("order", "other");
    assertHas("other", 1, units(NEW, LATER, 1));
    applied(headroom.cancel("order"));
    assertHas("other", 0, units(NEW, LATER, 2));
  }

  @Test
  void aRerunKnowsTheLotsThatARefundLeftToAnOlderSale() {
    applied(headroom.restock("delivery", List.of(SHOES.line(2), OLD.line(2)), LATER));
    applied(headroom.deduct("order", SHOES.line(4)));
    StockLevel level = headroom.level(SHOES);
    applied(headroom.refund("two", "order", SHOES.line(2)));

    applied(anotherNode().recount("count", level.counted(3)));

    // The surplus made the unnamed lot the newer one, and so the first to be given back.
    assertOnHand(OLD, 0);
    assertOnHand(SHOES, 5);
  }

  @Test
  void afterALateCountTheCapturedPartOfABackorderIsStillCoveredFirst() {
    StockLevel level = headroom.level(SHOES);
    receive(SHOES.line(1), LATER);
    applied(headroom.setFloor("floor", SHOES, -8));
    applied(headroom.reserve("order", WEEK, SHOES.line(5)));
    applied(headroom.capture("parcel", "order", SHOES.line(3)));
    applied(anotherNode().recount("count", level.counted(-1)));

    receive(OLD.line(3), SOON);

    assertOnHand(OLD, 0);
  }

  @Test
  void aLateCountFindsItsWayThroughManyTransactions() {
    receive(OLD.line(30), SOON);
    receive(NEW.line(30), LATER);
    StockLevel level = headroom.level(SHOES);
    for (int i = 0; i < 20; i++) {
      applied(headroom.reserve("cart-" + i, WEEK, SHOES.line(2)));
    }

    applied(anotherNode().recount("count", level.counted(57)));

    assertHas("cart-13", 0, units(OLD, SOON, 1), units(NEW, LATER, 1));
    assertHas("cart-14", 0, units(NEW, LATER, 2));
    applied(headroom.release("cart-13"));
    assertThat(headroom.lots(SHOES)).containsExactly(left(OLD, SOON, 1), left(NEW, LATER, 18));
  }

  @Test
  void theSaleOfACancelledRestockGivesBackWhatStoodInForIt() {
    receive(SHOES.line(10));
    applied(headroom.restock("mistake", OLD.line(3), SOON));
    applied(headroom.deduct("order", SHOES.line(3)));

    applied(anotherNode().cancel("mistake"));

    assertOnHand(SHOES, 7);
    clock.set(SOON);
    applied(headroom.refund("return", "order", SHOES.line(3)));
    assertSettlesAt(SHOES, 10);
  }

  @Test
  void soItDoesIfAnEarlierCancelHasTakenTheFreeUnits() {
    receive(SHOES.line(10));
    applied(headroom.restock("first", SHOES.line(5), SOON));
    applied(headroom.deduct("order", SHOES.line(5)));
    applied(headroom.restock("second", SHOES.line(5), SOON));

    applied(headroom.cancel("first"));
    applied(headroom.cancel("second"));

    clock.set(SOON);
    applied(headroom.cancel("order"));
    assertSettlesAt(SHOES, 10);
  }

  @Test
  void soDoesATransferThatHasPassedItOn() {
    receive(SHOES.line(10));
    applied(headroom.restock("mistake", OLD.line(3), SOON));
    applied(headroom.transfer("truck", SHOES.line(3), SOCKS));
    applied(headroom.cancel("mistake"));

    applied(headroom.cancel("truck"));

    clock.set(SOON);
    assertSettlesAt(SHOES, 10);
    assertOnHand(SOCKS, 0);
  }

  @Test
  void theSalesOfACancelledDeliveryAreCoveredOldestFirstWhicheverLotTheyHad() {
    Counter third = SHOES.lot("B19");
    applied(headroom.setFloor("floor", SHOES, -10));
    applied(headroom.restock("mistake", List.of(OLD.line(1), NEW.line(1)), LATER));
    applied(headroom.deduct("first", NEW.line(1)));
    applied(headroom.deduct("second", OLD.line(1)));
    applied(headroom.cancel("mistake"));
    receive(third.line(1), SOON);
    receive(SHOES.line(1), LATER);

    applied(headroom.cancel("first"));

    assertThat(headroom.lots(SHOES)).containsExactly(left(third, SOON, 1));
  }

  @Test
  void aCancelTakesFromASaleNoMoreThanItsDeliveryGaveIt() {
    receive(SHOES.line(5), LATER);
    StockLevel level = headroom.level(SHOES);
    applied(headroom.deduct("order", SHOES.line(3)));
    applied(headroom.reserve("cart", WEEK, SHOES.line(2)));
    receive(OLD.line(2), SOON);
    applied(headroom.restock("mistake", OLD.line(5), SOON));
    applied(headroom.cancel("mistake"));

    applied(anotherNode().recount("count", level.counted(0)));

    assertHas("cart", 2);
  }

  @Test
  void aCancelLeavesWhatAHoldHadCapturedBeforeTheDelivery() {
    receive(NEW.line(4), LATER);
    receive(OLD.line(5), SOON);
    StockLevel level = headroom.level(SHOES);
    applied(headroom.reserve("order", WEEK, SHOES.line(6)));
    applied(headroom.capture("parcel", "order", SHOES.line(4)));
    applied(headroom.restock("mistake", NEW.line(2), LATER));
    applied(headroom.cancel("mistake"));

    applied(anotherNode().recount("count", level.counted(4)));

    assertOnHand(NEW, 0);
  }

  @Test
  void aCountOfALotAtTheInstantOfACaptureComesAfterIt() {
    receive(OLD.line(6), SOON);
    applied(headroom.reserve("order", WEEK, SHOES.line(5)));
    StockLevel before = headroom.level(SHOES);
    clock.advance(HOUR);
    applied(headroom.capture("parcel", "order", SHOES.line(5)));
    StockLevel after = headroom.level(OLD);
    applied(headroom.recount("first", before.counted(1)));

    applied(anotherNode().recount("second", after.counted(2)));

    assertOnHand(SHOES, -2);
  }

  @Test
  void aLevelKeepsItsPlaceBetweenACaptureAndACancelOfOneInstant() {
    applied(headroom.restock("delivery", List.of(SHOES.line(2), OLD.line(3)), SOON));
    applied(headroom.reserve("order", WEEK, SHOES.line(5)));
    applied(headroom.capture("parcel", "order", SHOES.line(3)));
    StockLevel level = headroom.level(SHOES);
    applied(headroom.cancel("order"));

    applied(anotherNode().recount("count", level.counted(0)));

    assertOnHand(OLD, 1);
  }

  @Test
  void aSaleKeepsItsStandInsThroughATimeWithoutLotsOrDebts() {
    StockLevel first = headroom.level(SHOES);
    applied(headroom.restock("mistake", SHOES.line(5)));
    applied(headroom.deduct("order", SHOES.line(4)));
    StockLevel second = headroom.level(SHOES);
    applied(headroom.recount("first", first.counted(-5)));
    applied(headroom.recount("second", second.counted(1)));
    applied(headroom.setFloor("floor", SHOES, -9));
    applied(headroom.cancel("mistake"));
    receive(OLD.line(4), SOON);

    applied(headroom.cancel("order"));

    assertThat(headroom.lots(SHOES)).containsExactly(left(OLD, SOON, 4));
  }

  @Test
  void aCancelLeavesADebtThatAnEarlierDeliveryOfItsLotHasCovered() {
    applied(headroom.setFloor("floor", SHOES, -10));
    applied(headroom.deduct("first", SHOES.line(1)));
    applied(headroom.deduct("second", SHOES.line(1)));
    applied(headroom.restock("mistake", OLD.line(1), SOON));
    receive(NEW.line(1), LATER);
    applied(headroom.cancel("mistake"));
    applied(headroom.restock("another", NEW.line(1), LATER));

    applied(anotherNode().cancel("another"));

    assertHas("first", 1);
    assertHas("second", 0, units(NEW, LATER, 1));
  }

  @Test
  void aCancelReopensAnOlderDebtThatItsUnitsHaveCoveredSince() {
    applied(headroom.setFloor("floor", SHOES, -10));
    applied(headroom.deduct("first", SHOES.line(1)));
    applied(headroom.deduct("second", SHOES.line(1)));
    applied(headroom.restock("mistake", OLD.line(1), SOON));
    applied(headroom.restock("another", NEW.line(1), LATER));
    applied(headroom.cancel("mistake"));
    applied(headroom.cancel("second"));
    assertHas("first", 0, units(NEW, LATER, 1));

    applied(anotherNode().cancel("another"));

    assertHas("first", 1);
  }

  @Test
  void aDeliveryCanBeCancelledAfterItsDeadlineIfNoneOfItWasLost() {
    receive(SHOES.line(10));
    applied(headroom.restock("mistake", OLD.line(3), SOON));
    applied(headroom.deduct("order", SHOES.line(3)));
    clock.set(SOON);

    applied(headroom.cancel("mistake"));

    assertSettlesAt(SHOES, 7);
  }

  @Test
  void aLevelCountsOnlyForItsOwnTenant() {
    receive(SHOES.line(10));
    StockLevel level = headroom.level(SHOES);

    Headroom other = headroom.tenant("other");
    applied(other.restock("delivery", SHOES.line(5)));

    rejected(Reason.STALE_LEVEL, other.recount("count", level.counted(3)));
  }

  @Test
  void theCancelOfATransferDestroysNoUnits() {
    receive(OLD.line(2), SOON);
    applied(headroom.transfer("truck", SHOES.line(2), HATS));
    applied(headroom.deduct("sale", HATS.line(2)));
    applied(headroom.restock("more", HATS.line(5)));
    clock.advance(WEEK);

    assertThat(rejected(Reason.INSUFFICIENT, headroom.cancel("truck")).shortfalls())
        .containsExactly(shortOf(SHOES, 2, 0));
    assertOnHand(HATS, 5);
  }
}
