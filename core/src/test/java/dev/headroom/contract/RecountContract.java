package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Setting stock on hand from a count. */
abstract class RecountContract extends Topic {
  RecountContract(Way way) {
    super(way);
  }

  @Test
  void salesSinceTheLevelWasReadSurvive() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", TTL, SHOES.line(2)));
    StockLevel level = headroom.level(SHOES);
    applied(headroom.deduct("order", SHOES.line(3)));

    assertThat(applied(headroom.recount("count", level.counted(8))).movements())
        .containsExactly(new Movement(SHOES, n(0), n(-2), balance(8, 5)));

    assertThat(headroom.level(SHOES))
        .returns(n(5), StockLevel::onHand)
        .returns(n(2), StockLevel::held);
  }

  @Test
  void aNewerCountOfOneItemRefusesAllOfItAndARestockSinceDoesNot() {
    receive(SHOES.line(10), SOCKS.line(10));
    StockLevel shoes = headroom.level(SHOES);
    StockLevel socks = headroom.level(SOCKS);

    receive(SHOES.line(1));
    applied(headroom.recount("newer", headroom.level(SHOES).counted(11)));
    assertThat(
            rejected(
                    Reason.STALE_LEVEL,
                    headroom.recount("a", List.of(shoes.counted(1), socks.counted(1))))
                .shortfalls())
        .containsExactly(shortOf(SHOES, 0, 0));
    receive(SOCKS.line(4));
    applied(headroom.recount("b", socks.counted(9)));
    rejected(Reason.STALE_LEVEL, headroom.recount("c", socks.counted(2)));

    assertAvailable(SHOES, 11);
    assertAvailable(SOCKS, 13);
  }

  @Test
  void aCountBelowWhatIsHeldLeavesTheHoldsStanding() {
    receive(SHOES.line(10));
    applied(headroom.reserve("cart", TTL, SHOES.line(4)));

    applied(headroom.recount("count", headroom.level(SHOES).counted(1)));

    assertThat(headroom.balance(SHOES).overdrawn()).isEqualTo(n(3));
    applied(headroom.release("cart"));
    assertAvailable(SHOES, 1);
  }

  @Test
  void aCountClearsAnOverdraft() {
    receive(SHOES.line(1));
    applied(headroom.reserve("cart", TTL, SHOES.line(1)));
    applied(headroom.settle("cart", SHOES.line(4)));

    applied(headroom.recount("count", headroom.level(SHOES).counted(6)));

    assertAvailable(SHOES, 6);
  }

  @Test
  void anImportPassesOverAnItemThatHasHadStock() {
    receive(SHOES.line(10));
    List<Line> onHand = List.of(SHOES.line(4), SOCKS.line(7));
    List<Counter> hadStock = new ArrayList<>();

    assertThat(headroom.importStock("import", onHand, hadStock::add, done -> {})).isOne();

    assertThat(hadStock).containsExactly(SHOES);
    assertAvailable(SHOES, 10);
    assertAvailable(SOCKS, 7);
  }

  @Test
  void aBulkRecountKeepsSalesAndPassesOverItemsCountedSinceAlsoWhenRepeated() {
    receive(SHOES.line(10));
    receive(SOCKS.line(10));
    List<StockLevel.Count> counts =
        List.of(headroom.level(SHOES).counted(8), headroom.level(SOCKS).counted(8));
    applied(headroom.deduct("order", SHOES.line(3)));
    applied(headroom.recount("newer", headroom.level(SOCKS).counted(15)));

    for (int run = 0; run < 2; run++) {
      List<Counter> stale = new ArrayList<>();
      assertThat(headroom.recountAll("count", counts, stale::add, done -> {})).isEqualTo(1);
      assertThat(stale).containsExactly(SOCKS);
      assertAvailable(SHOES, 5);
      assertAvailable(SOCKS, 15);
    }
  }

  @Test
  void anImportSetsNewItemsOnce() {
    List<Line> onHand = List.of(SHOES.line(4), SOCKS.line(7), HATS.line(0));

    assertThat(headroom.importStock("import", onHand, item -> {}, done -> {})).isEqualTo(3);
    applied(headroom.deduct("order", SOCKS.line(2)));
    headroom.importStock("import", onHand, item -> {}, done -> {});

    assertAvailable(SHOES, 4);
    assertAvailable(SOCKS, 5);
    assertAvailable(HATS, 0);
  }

  @Test
  void onHandIsWhatWasCountedEvenBelowWhatIsHeldAndSavingItAgainMakesNoStock() {
    receive(SHOES.line(5));
    applied(headroom.reserve("cart", TTL, SHOES.line(3)));
    applied(headroom.recount("count", headroom.level(SHOES).counted(1)));

    StockLevel level = headroom.level(SHOES);
    assertThat(level.onHand()).isEqualTo(n(1));
    applied(headroom.recount("saved again", level.counted(level.onHand())));

    assertThat(headroom.level(SHOES)).isEqualTo(level);
  }

  @Test
  void onHandIsNegativeWhenMoreWasSoldThanWasThere() {
    receive(SHOES.line(1));
    applied(headroom.reserve("cart", TTL, SHOES.line(1)));

    applied(headroom.settle("cart", SHOES.line(4)));

    assertThat(headroom.level(SHOES).onHand()).isEqualTo(n(-3));
  }

  @Test
  void whatLeavesTheReceivedAmountAsItWasMakesNoLevelStale() {
    receive(SHOES.line(10), SOCKS.line(10));
    StockLevel shoes = headroom.level(SHOES);

    applied(headroom.recount("same", shoes.counted(10)));
    applied(
        headroom.recount(
            "socks differ", List.of(shoes.counted(10), headroom.level(SOCKS).counted(9))));
    receive(SHOES.line(0));

    assertThat(headroom.level(SHOES)).isEqualTo(shoes);
    applied(headroom.recount("fewer", shoes.counted(7)));
    assertAvailable(SHOES, 7);
  }

  @Test
  void anItemThatWasImportedWithNothingCanBeImportedAgain() {
    List<Counter> hadStock = new ArrayList<>();
    headroom.importStock("first", List.of(HATS.line(0)), hadStock::add, done -> {});

    assertThat(headroom.importStock("second", List.of(HATS.line(5)), hadStock::add, done -> {}))
        .isOne();

    assertThat(hadStock).isEmpty();
    assertAvailable(HATS, 5);
  }
}
