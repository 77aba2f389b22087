package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Amounts that come from whichever of several counters has them. */
abstract class DrawContract extends Topic {
  private static final Counter NEAR = Stock.named("seoul").counter("shoes");
  private static final Counter FAR = Stock.named("busan").counter("shoes");

  DrawContract(Way way) {
    super(way);
  }

  @BeforeEach
  void stockBoth() {
    receive(NEAR.line(3), FAR.line(10));
  }

  @Test
  void aDrawIsSplitInTheOrderGivenAndARepeatSaysTheSame() {
    Draw draw = Draw.of(5).from(NEAR, HATS, FAR);
    assertThat(headroom.check(draw)).isEmpty();

    Outcome.Applied first = applied(headroom.deduct("order", draw));

    assertThat(first.movements())
        .containsExactlyInAnyOrder(
            new Movement(NEAR, n(3), n(0), balance(3, 3)),
            new Movement(FAR, n(2), n(0), balance(10, 2)));
    receive(NEAR.line(50));
    assertReplays(first, anotherNode().deduct("order", draw));
    assertThat(headroom.request("order").orElseThrow().standing())
        .containsExactlyInAnyOrder(NEAR.line(3), FAR.line(2));
    for (Demand other :
        List.of(
            Draw.of(4).from(NEAR, HATS, FAR),
            Draw.of(5).from(FAR, HATS, NEAR),
            Draw.of(5).from(NEAR, FAR),
            draw.whole(),
            draw.atLeast(1))) {
      assertConflicts(() -> headroom.deduct("order", other));
    }
    assertConflicts(() -> headroom.deduct("order", List.of(NEAR.line(3), FAR.line(2))));
  }

  @Test
  void aWholeDrawComesFromTheFirstSourceThatHasEnough() {
    assertThat(taken(headroom.deduct("a", Draw.of(4).from(NEAR, FAR).whole())))
        .containsExactly(FAR.line(4));
    assertThat(taken(headroom.deduct("b", Draw.of(2).from(NEAR, FAR).whole())))
        .containsExactly(NEAR.line(2));
    rejected(Reason.INSUFFICIENT, headroom.deduct("c", Draw.of(7).from(NEAR, FAR).whole()));
  }

  @Test
  void aDrawWithALeastAmountTakesWhatThereIs() {
    Draw draw = Draw.of(20).from(NEAR, FAR);

    rejected(Reason.INSUFFICIENT, headroom.deduct("a", draw.atLeast(14)));
    assertThat(taken(headroom.deduct("b", draw.atLeast(13))))
        .containsExactlyInAnyOrder(NEAR.line(3), FAR.line(10));
    rejected(Reason.INSUFFICIENT, headroom.deduct("c", draw.atLeast(1)));
    assertThat(taken(headroom.reserve("d", TTL, draw.atLeast(0)))).isEmpty();
    applied(headroom.confirm("d"));
  }

  @Test
  void aDrawThatDoesNotFitSaysWhatEachSourceHadAndTakesNothing() {
    List<Demand> order = List.of(DAILY.line(1), Draw.of(14).from(NEAR, FAR, HATS));

    Outcome.Rejected no = rejected(Reason.INSUFFICIENT, headroom.deduct("order", order));

    assertThat(no.shortfalls())
        .isEqualTo(headroom.check(order))
        .containsExactlyInAnyOrder(
            shortOf(NEAR, 14, 3), shortOf(FAR, 14, 10), shortOf(HATS, 14, 0));
    assertUsed(NEAR, 0);
    assertUsed(DAILY, 0);
    receive(HATS.line(1));
    assertReplays(no, headroom.deduct("order", order));
  }

  @Test
  void linesAreServedFirstAndThenDrawsInTheirOrder() {
    Draw either = Draw.of(2).from(NEAR, FAR);
    Draw nearOnly = Draw.of(1).from(NEAR);

    rejected(Reason.INSUFFICIENT, headroom.deduct("a", List.of(either, nearOnly, NEAR.line(1))));
    assertThat(taken(headroom.deduct("b", List.of(nearOnly, either, NEAR.line(1)))))
        .containsExactlyInAnyOrder(NEAR.line(3), FAR.line(1));
  }

  @Test
  void laterStepsActOnWhatWasReallyTaken() {
    Draw draw = Draw.of(5).from(NEAR, FAR, HATS);
    applied(headroom.reserve("expired", TTL, draw));
    clock.advance(TTL);
    applied(headroom.reserve("order", TTL, draw));

    applied(headroom.confirm("order", List.of(NEAR.line(3), FAR.line(1))));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("a", "order", FAR.line(2)));
    applied(headroom.refund("b", "order", NEAR.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.confirmOrRetake("expired"));

    assertThat(applied(headroom.cancel("order")).movements())
        .containsExactlyInAnyOrder(
            new Movement(NEAR, n(-2), n(0), balance(3, 0)),
            new Movement(FAR, n(-1), n(0), balance(10, 0)));
    assertThat(taken(headroom.confirmOrRetake("expired")))
        .containsExactlyInAnyOrder(NEAR.line(3), FAR.line(2));
  }

  @Test
  void anAllowanceIsSpentBeforeCreditAndARepeatMayComeInTheNextWindow() {
    Counter allowance = SPEND.of(counter -> 4).counter("m-1");
    Draw draw = Draw.of(6).from(allowance, FAR);
    Outcome first = headroom.deduct("order", draw);
    assertThat(taken(first)).containsExactly(allowance.line(4), FAR.line(2));
    clock.set(MIDNIGHT);

    assertReplays(first, headroom.deduct("order", draw));
    applied(headroom.refund("refund", "order", allowance.line(1)));

    assertUsed(allowance, 0);
    assertUsed(allowance.at(START), 3);
  }

  @Test
  void aDrawReachesItsHundredthSourceInItsOwnTenant() {
    List<Line> shelves = items(100, 1);
    Draw draw = Draw.of(100).from(countersOf(shelves));
    applied(headroom.tenant("t").restock("delivery", shelves));

    rejected(Reason.INSUFFICIENT, headroom.deduct("order", draw));
    assertThat(taken(headroom.tenant("t").deduct("order", draw))).hasSameElementsAs(shelves);
  }

  private static List<Line> taken(Outcome outcome) {
    return applied(outcome).movements().stream()
        .map(movement -> movement.counter().line(movement.usedChange()))
        .toList();
  }
}
