package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Limit;
import dev.headroom.Lot;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Items, lots and limits of which nothing is available for a while. */
abstract class PauseContract extends StockTopic {
  PauseContract(Way way) {
    super(way);
  }

  @Test
  void eachCounterSaysWhetherItIsPausedEvenWithNothingToWithhold() {
    receive(OLD.line(1), SOON);
    applied(headroom.deduct("order", OLD.line(1)));
    clock.advance(TTL);
    applied(headroom.pause("lot", OLD));
    assertThat(headroom.level(OLD).available()).isZero();
    assertThat(headroom.level(OLD).paused()).isTrue();
    assertThat(headroom.level(SHOES).paused()).isFalse();

    clock.advance(TTL);
    applied(headroom.resume("lot again", OLD));
    assertThat(applied(headroom.pause("item", SHOES)).movements().get(0).balance().paused())
        .isTrue();
    applied(headroom.pause("limit", ROLLING));

    assertThat(headroom.balances(List.of(OLD, SHOES, ROLLING)).values())
        .extracting(Balance::paused)
        .containsExactly(false, true, true);
    assertThat(headroom.history(SHOES, 0, 10))
        .extracting(entry -> entry.balance().paused())
        .containsExactly(false, false, false, false, true);
    assertThat(headroom.level(OLD, START.plus(TTL)).paused()).isTrue();
    assertThat(headroom.level(SHOES, START.plus(TTL)).paused()).isFalse();
  }

  @Test
  void nothingOfAPausedItemIsAvailableAndAllElseGoesOn() {
    receive(SHOES.line(10), HATS.line(10));
    applied(headroom.reserve("cart", TTL, SHOES.line(4)));

    applied(headroom.pause("stop", SHOES));

    assertThat(rejected(Reason.PAUSED, anotherNode().deduct("order", SHOES.line(1))).shortfalls())
        .containsExactly(shortOf(SHOES, 1, 0));
    rejected(Reason.PAUSED, headroom.reserve("other", TTL, SHOES.line(1)));
    rejected(Reason.PAUSED, headroom.increase("more", "cart", SHOES.line(1)));
    rejected(Reason.PAUSED, headroom.transfer("truck", SHOES.line(1), HATS));
    assertThat(headroom.listAtOrBelow(WAREHOUSE, 0, "", 9))
        .map(StockLevel::counter)
        .containsExactly(SHOES);
    applied(headroom.deduct("drawn", Draw.of(2).from(SHOES, HATS)));
    applied(headroom.confirm("cart", SHOES.line(3)));
    applied(headroom.writeOff("broken", SHOES.line(1)));
    applied(headroom.charge("till", SHOES.line(1)));
    Outcome.Applied delivery = applied(headroom.restock("delivery", SHOES.line(5)));
    assertThat(delivery.movements().get(0).balance().available()).isZero();
    assertAvailable(SHOES, 0);
    assertOnHand(SHOES, 10);

    clock.advance(HOUR);
    applied(headroom.resume("go", SHOES));
    assertAvailable(SHOES, 10);
    assertThat(headroom.balance(SHOES, START).available()).isZero();
  }

  @Test
  void salesPassOverAPausedLot() {
    receive(OLD.line(5), SOON);
    receive(NEW.line(2), LATER);
    applied(headroom.deduct("before", SHOES.line(1)));

    applied(headroom.pause("stop", OLD));

    Outcome.Applied order = applied(headroom.deduct("order", SHOES.line(1)));
    assertReplays(order, anotherNode().deduct("order", SHOES.line(1)));
    assertThat(order.movements().get(0).balance().available()).isEqualTo(n(1));
    assertHas("order", 0, units(NEW, LATER, 1));
    rejected(Reason.PAUSED, headroom.deduct("by name", OLD.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("many", SHOES.line(2)));
    applied(headroom.cancel("before"));
    applied(headroom.transfer("recall", OLD.line(2), HATS));
    applied(headroom.charge("till", SHOES.line(2)));
    assertHas("till", 1, units(NEW, LATER, 1));
    assertThat(headroom.lots(SHOES)).containsExactly(new Lot(SOON, n(3), OLD.lotName(), true));

    clock.advance(HOUR);
    applied(headroom.resume("go", OLD));
    assertHas("till", 0, units(OLD, SOON, 1), units(NEW, LATER, 1));
    assertAvailable(OLD, 2);
    assertThat(headroom.balance(OLD, START).available()).isZero();
  }

  @Test
  void aLimitIsPausedAsAWholeOrInOneWindow() {
    Counter bucket = Limit.named("api").of(5).refilling(1, TTL).counter("m-1");
    Counter ever = Limit.named("ever").of(5).counter("m-1");

    for (Counter limit : List.of(ROLLING, bucket, ever, DAILY.at(START))) {
      applied(headroom.pause("stop " + limit, limit));
      assertAvailable(limit, 0);
      assertThat(rejected(Reason.PAUSED, anotherNode().consume(limit.line(1))).shortfalls())
          .map(Shortfall::resetsAt)
          .containsExactly(Optional.empty());
    }
    rejected(Reason.PAUSED, headroom.deduct("today", DAILY.line(1)));
    rejected(Reason.PAUSED, headroom.deduct("drawn", Draw.of(1).from(ROLLING, ever)));
    applied(headroom.resume("go", ROLLING));
    applied(headroom.deduct("again", Draw.of(1).from(ever, ROLLING)));
    clock.set(MIDNIGHT);

    applied(headroom.deduct("tomorrow", DAILY.line(1)));
    rejected(Reason.PAUSED, headroom.deduct("later", bucket.line(1)));
  }
}
