package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** Levels as they were, and counts that were taken earlier. */
abstract class PastLevelContract extends Topic {

  PastLevelContract(Way way) {
    super(way);
  }

  @Test
  void everyPastLevelIsWhatWasReadAtThatTime() {
    Duration minute = Duration.ofMinutes(1);
    List<Supplier<Outcome>> steps =
        List.of(
            () -> headroom.restock("delivery", SHOES.line(30)),
            () -> headroom.restock("lot", SHOES.line(9), START.plus(minute.multipliedBy(9))),
            () -> headroom.reserve("expires", minute.multipliedBy(9), SHOES.line(2)),
            () -> headroom.reserve("confirmed", HOUR, SHOES.line(4)),
            () -> headroom.increase("more", "confirmed", SHOES.line(1)),
            () -> headroom.capture("part", "confirmed", SHOES.line(2)),
            () -> headroom.setFloor("floor", SHOES, 3),
            () -> headroom.confirm("confirmed"),
            () -> headroom.reserve("cancelled", HOUR, SHOES.line(3)),
            () -> headroom.capture("first part", "cancelled", SHOES.line(1)),
            () -> headroom.extend("cancelled", DAY),
            () -> headroom.refund("refund", "confirmed", SHOES.line(1)),
            () -> headroom.cancel("cancelled"),
            () -> headroom.transfer("move", SHOES.line(2), HATS),
            () -> headroom.confirmOrRetake("expires"),
            () -> headroom.recount("count", headroom.level(SHOES).counted(20)),
            () -> headroom.reserve("settled", HOUR, SHOES.line(2)),
            () -> headroom.settle("settled", SHOES.line(3)),
            () -> headroom.reserve("unswept", minute, SHOES.line(1)));
    Map<Instant, StockLevel> seen = new LinkedHashMap<>();
    seen.put(START.minus(TICK), headroom.level(SHOES));
    for (Supplier<Outcome> step : steps) {
      applied(step.get());
      seen.put(clock.instant(), headroom.level(SHOES));
      clock.advance(minute);
    }
    seen.put(clock.instant().plus(DAY), headroom.level(SHOES));

    seen.forEach(
        (time, then) -> {
          assertThat(headroom.level(SHOES, time))
              .as("at %s", time)
              .returns(then.balance(), StockLevel::balance)
              .returns(then.held(), StockLevel::held)
              .returns(then.floor(), StockLevel::floor);
          assertThat(headroom.balance(SHOES, time)).isEqualTo(then.balance());
        });
  }

  @Test
  void aLimitIsReadAsItWasToo() {
    Counter forEver = Limit.named("per-buyer").of(3).counter("u-1");
    applied(headroom.deduct("order", List.of(forEver.line(2), DAILY.line(2))));
    clock.advance(HOUR);
    applied(headroom.setLimit("raise", forEver, 9));
    applied(headroom.reset("reset", forEver));
    applied(headroom.deduct("more", DAILY.line(5)));

    assertThat(headroom.balance(forEver, START)).isEqualTo(balance(3, 2));
    assertThat(headroom.balance(forEver, START.minus(TICK))).isEqualTo(balance(3, 0));
    assertThat(headroom.level(DAILY, START).balance()).isEqualTo(balance(100, 2, MIDNIGHT));
    assertRefused(() -> headroom.level(ROLLING, START), "rolling");
    assertRefused(() -> headroom.balance(ROLLING, START), "rolling");
  }

  @Test
  void salesAndDeliveriesSinceTheCountSurviveAndOnlyARecountMakesItStale() {
    receive(SHOES.line(20));
    clock.advance(HOUR);
    applied(headroom.deduct("order", SHOES.line(3)));
    StockLevel then = headroom.level(SHOES, START);
    receive(SHOES.line(10));

    Outcome first = applied(headroom.recount("erp", then.counted(18)));

    assertOnHand(SHOES, 25);
    assertReplays(first, headroom.recount("erp", headroom.level(SHOES, START).counted(18)));
    rejected(Reason.STALE_LEVEL, headroom.recount("a", then.counted(17)));
    rejected(Reason.STALE_LEVEL, headroom.recount("b", headroom.level(SHOES, START).counted(17)));
    applied(headroom.recount("c", headroom.level(SHOES, clock.instant()).counted(24)));
    assertOnHand(SHOES, 24);
  }

  @Test
  void aSnapshotSkipsWhatWasRecountedSinceAndCanBeRunAgain() {
    Headroom tenant = headroom.tenant("t");
    applied(tenant.restock("delivery", List.of(SHOES.line(20), SOCKS.line(20))));
    clock.advance(HOUR);
    applied(tenant.deduct("order", SHOES.line(3)));
    applied(tenant.recount("by hand", tenant.level(SOCKS).counted(7)));
    List<Line> snapshot = List.of(SHOES.line(18), SOCKS.line(18), HATS.line(18));

    for (int run = 0; run < 2; run++) {
      List<Counter> stale = new ArrayList<>();
      assertThat(tenant.recountAll("erp", snapshot, START, stale::add, done -> {})).isEqualTo(2);
      assertThat(stale).containsExactly(SOCKS);
      assertThat(tenant.levels(countersOf(snapshot)).values())
          .extracting(StockLevel::onHand)
          .containsExactly(n(15), n(7), n(18));
    }
  }

  @Test
  void aTimeThatRetentionHasRemovedIsRefused() {
    receive(SHOES.line(20));
    applied(headroom.reserve("cart", DAY, SHOES.line(5)));
    clock.advance(HOUR);
    applied(headroom.confirm("cart"));
    clock.advance(DAY);
    Instant kept = clock.instant();
    clock.advance(TTL);
    applied(headroom.deduct("order", SHOES.line(3)));

    keeping(HOUR).maintenance().purge();

    assertRefused(() -> headroom.level(SHOES, START.plus(TTL)), "retention");
    assertRefused(() -> headroom.balance(SHOES, START.minus(TTL)), "retention");
    assertRefused(
        () -> headroom.recountAll("erp", List.of(SHOES.line(1)), START, stale -> {}, done -> {}),
        "retention");
    assertThat(headroom.level(SHOES, kept).onHand()).isEqualTo(n(15));
    assertOnHand(SHOES, 12);
  }

  @Test
  void anItemThatRetentionHasRemovedWholeIsNotReadAsEmpty() {
    applied(headroom.charge("till", SHOES.line(2)));
    clock.advance(HOUR);
    applied(headroom.cancel("till"));
    clock.advance(DAY);
    Headroom keeping = keeping(HOUR);
    keeping.maintenance().purge();

    assertRefused(() -> keeping.level(SHOES, START), "retention");
    assertThat(keeping.level(SHOES, clock.instant().minus(TTL)).onHand()).isZero();
  }
}
