package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Lot;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import dev.headroom.Transfer;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Stock that moves between counters without being sold. */
abstract class TransferContract extends Topic {

  TransferContract(Way way) {
    super(way);
  }

  @Test
  void aTransferMovesStockOnceAndIsNoSale() {
    receive(SHOES.line(10));
    applied(headroom.deduct("order", SHOES.line(1)));

    Outcome.Applied first = applied(headroom.transfer("move", SHOES.line(4), HATS));

    assertThat(first.movements())
        .containsExactly(
            new Movement(HATS, n(0), n(4), balance(4, 0)),
            new Movement(SHOES, n(0), n(-4), balance(6, 1)));
    assertReplays(first, anotherNode().transfer("move", SHOES.line(4), HATS));
    assertConflicts(() -> headroom.transfer("move", SHOES.line(3), HATS));
    assertConflicts(() -> headroom.transfer("move", SHOES.line(4), SOCKS));
    assertConflicts(() -> headroom.transfer("move", HATS.line(4), SHOES));
    rejected(Reason.NOT_REVERSIBLE, headroom.refund("refund", "move", SHOES.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.tenant("t").transfer("move", SHOES.line(4), HATS));
    assertOnHand(SHOES, 5);
    assertOnHand(HATS, 4);
  }

  @Test
  void whatIsHeldOrUnderTheFloorDoesNotMove() {
    receive(SHOES.line(10));
    applied(headroom.setFloor("floor", SHOES, 2));
    applied(headroom.reserve("cart", TTL, SHOES.line(5)));

    assertThat(
            rejected(Reason.INSUFFICIENT, headroom.transfer("a", SHOES.line(4), HATS)).shortfalls())
        .containsExactly(shortOf(SHOES, 4, 3));
    assertOnHand(HATS, 0);
    clock.advance(TTL);
    applied(headroom.transfer("b", SHOES.line(8), HATS));
  }

  @Test
  void manyMovesApplyTogetherOrNotAtAll() {
    receive(SHOES.line(5), SOCKS.line(1));
    Transfer toSocks = new Transfer(SHOES.line(5), SOCKS);

    rejected(
        Reason.INSUFFICIENT,
        headroom.transfer("a", List.of(toSocks, new Transfer(SOCKS.line(7), HATS))));
    assertOnHand(SHOES, 5);
    applied(headroom.transfer("b", List.of(toSocks, new Transfer(SOCKS.line(6), HATS))));

    assertThat(headroom.levels(List.of(SHOES, SOCKS, HATS)).values())
        .extracting(StockLevel::onHand)
        .containsExactly(n(0), n(0), n(6));
  }

  @Test
  void cancelMovesItBackIfItIsStillThere() {
    receive(SHOES.line(10));
    applied(headroom.transfer("move", SHOES.line(4), HATS));
    applied(headroom.reserve("cart", TTL, HATS.line(1)));

    assertThat(rejected(Reason.INSUFFICIENT, headroom.cancel("move")).shortfalls())
        .containsExactly(shortOf(HATS, 4, 3));
    clock.advance(TTL);
    Outcome undone = applied(headroom.cancel("move"));

    assertReplays(undone, headroom.cancel("move"));
    assertSince(Reason.CANCELLED, headroom.transfer("move", SHOES.line(4), HATS));
    assertAvailable(SHOES, 10);
    assertAvailable(HATS, 0);
  }

  @Test
  void lotsKeepTheirDeadlinesThereAndBack() {
    Instant soon = START.plus(DAY);
    receive(SHOES.line(5));
    applied(headroom.restock("lot", SHOES.line(3), soon));
    applied(headroom.transfer("undone", SHOES.line(2), SOCKS));
    applied(headroom.cancel("undone"));

    applied(headroom.transfer("move", SHOES.line(4), HATS));

    assertThat(headroom.lots(HATS)).containsExactly(new Lot(soon, n(3)));
    assertThat(headroom.lots(SHOES)).isEmpty();
    clock.set(soon);
    assertOnHand(HATS, 1);
    assertOnHand(SHOES, 4);
    rejected(Reason.INSUFFICIENT, headroom.cancel("move"));
  }

  @Test
  void aMoveCanPassOnOnlyWhatAnEarlierOneBroughtAndLotsStayLots() {
    Instant soon = START.plus(DAY);
    applied(headroom.restock("lot", SHOES.line(5), soon));
    Transfer first = new Transfer(SHOES.line(5), SOCKS);
    Transfer second = new Transfer(SOCKS.line(5), HATS);

    assertThat(
            rejected(Reason.INSUFFICIENT, headroom.transfer("a", List.of(second, first)))
                .shortfalls())
        .containsExactly(shortOf(SOCKS, 5, 0));
    applied(headroom.transfer("b", List.of(first, second)));

    assertThat(headroom.lots(HATS)).containsExactly(new Lot(soon, n(5)));
    clock.set(soon);
    assertThat(headroom.levels(List.of(SHOES, SOCKS, HATS)).values())
        .extracting(StockLevel::onHand)
        .containsOnly(n(0));
  }
}
