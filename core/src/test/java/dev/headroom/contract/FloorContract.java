package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Lot;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.StockLevel;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Safety stock and backorders. */
abstract class FloorContract extends Topic {

  FloorContract(Way way) {
    super(way);
  }

  @Test
  void safetyStockIsOnHandAndIsNotSold() {
    Outcome first = applied(headroom.setFloor("floor", SHOES, 3));
    assertAvailable(SHOES, 0);
    receive(SHOES.line(10));

    assertThat(headroom.level(SHOES))
        .returns(n(10), StockLevel::onHand)
        .returns(n(3), StockLevel::floor);
    assertThat(rejected(Reason.INSUFFICIENT, headroom.deduct("a", SHOES.line(8))).shortfalls())
        .containsExactly(shortOf(SHOES, 8, 7));
    applied(headroom.reserve("b", TTL, SHOES.line(7)));
    assertOnHand(SHOES, 10);
    applied(headroom.setFloor("none", SHOES, 0));
    assertReplays(first, headroom.setFloor("floor", SHOES, 3));
    assertConflicts(() -> headroom.setFloor("floor", SHOES, -3));
    assertAvailable(SHOES, 3);
  }

  @Test
  void backordersTakeOnHandDownToTheFloor() {
    receive(SHOES.line(10));
    Outcome first = applied(headroom.setFloor("floor", SHOES, -5));
    assertAvailable(SHOES, 15);

    applied(headroom.deduct("a", SHOES.line(15)));

    rejected(Reason.INSUFFICIENT, headroom.deduct("b", SHOES.line(1)));
    assertOnHand(SHOES, -5);
    assertReplays(first, anotherNode().setFloor("floor", SHOES, -5));
    assertState("floor", RequestState.APPLIED);
    applied(headroom.setFloor("no more", SHOES, 0));
    receive(SHOES.line(6));
    assertAvailable(SHOES, 1);
  }

  @Test
  void aLotFillsBackordersFirstAndSafetyStockExpiresToo() {
    Instant soon = START.plus(DAY);
    applied(headroom.setFloor("backorders", SHOES, -5));
    applied(headroom.setFloor("safety", HATS, 3));
    applied(headroom.deduct("order", SHOES.line(4)));

    applied(headroom.restock("lot", List.of(SHOES.line(10), HATS.line(10)), soon));

    assertThat(headroom.lots(SHOES)).containsExactly(new Lot(soon, n(6)));
    clock.set(soon);
    assertOnHand(SHOES, 0);
    assertAvailable(SHOES, 5);
    assertOnHand(HATS, 0);
    assertAvailable(HATS, 0);
  }

  @Test
  void aFloorOutlastsImportsRecountsAndRetention() {
    applied(headroom.setFloor("floor", SHOES, 3));
    clock.advance(DAY);
    keeping(HOUR).maintenance().purge();

    assertThat(headroom.importStock("import", List.of(SHOES.line(10)), had -> {}, done -> {}))
        .isOne();
    StockLevel level = headroom.level(SHOES);
    applied(headroom.setFloor("higher", SHOES, 4));
    applied(headroom.recount("count", level.counted(9)));

    assertOnHand(SHOES, 9);
    assertAvailable(SHOES, 5);
  }
}
