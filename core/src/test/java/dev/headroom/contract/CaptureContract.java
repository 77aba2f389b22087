package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds that grow, and that are kept a part at a time. */
abstract class CaptureContract extends Topic {

  CaptureContract(Way way) {
    super(way);
  }

  @Test
  void capturesOutlastAReleaseOrTheDeadlineAndCanBeRefunded() {
    receive(SHOES.line(20));
    for (String hold : List.of("released", "expired")) {
      applied(headroom.reserve(hold, TTL, SHOES.line(10)));
      applied(headroom.capture(hold + " 1", hold, SHOES.line(3)));
      applied(headroom.capture(hold + " 2", hold, SHOES.line(4)));
    }
    assertThat(headroom.level(SHOES))
        .returns(balance(20, 20), StockLevel::balance)
        .returns(n(6), StockLevel::held);

    applied(headroom.release("released"));
    clock.advance(TTL);

    assertUsed(SHOES, 14);
    for (String hold : List.of("released", "expired")) {
      assertThat(headroom.request(hold).orElseThrow().standing()).containsExactly(SHOES.line(7));
      rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund(hold + " 3", hold, SHOES.line(8)));
      applied(headroom.refund(hold + " 4", hold, SHOES.line(5)));
    }
    assertUsed(SHOES, 4);
    applied(headroom.cancel("released"));
    applied(headroom.cancel("expired"));
    assertUsed(SHOES, 0);
  }

  @Test
  void confirmKeepsTheRestAndCancelUndoesAll() {
    holdTenAndCaptureThree("confirmed");
    holdTenAndCaptureThree("cancelled");

    applied(headroom.confirm("confirmed"));
    assertThat(applied(headroom.cancel("cancelled")).movements())
        .containsExactly(new Movement(DAILY, n(-10), n(0), balance(100, 10, MIDNIGHT)));

    clock.advance(TTL);
    assertUsed(DAILY, 10);
    applied(headroom.refund("refund", "confirmed", DAILY.line(10)));
    assertUsed(DAILY, 0);
    assertThat(headroom.confirm("confirmed").replayed()).isTrue();
  }

  @Test
  void laterStepsActOnTheRest() {
    List<String> holds = List.of("part", "settled", "adjusted", "retaken");
    holds.forEach(this::holdTenAndCaptureThree);

    applied(headroom.confirm("part", DAILY.line(2)));
    applied(headroom.settle("settled", DAILY.line(9)));
    applied(headroom.adjust("change", "adjusted", DAILY.line(1)));
    applied(headroom.confirm("adjusted"));
    clock.advance(TTL);
    applied(headroom.confirmOrRetake("retaken"));

    assertThat(holds)
        .flatMap(id -> headroom.request(id).orElseThrow().standing())
        .containsExactly(DAILY.line(5), DAILY.line(12), DAILY.line(4), DAILY.line(10));
    assertUsed(DAILY, 31);
  }

  @Test
  void aCaptureTakesNoMoreThanIsHeldAndARefundNoMoreThanWasCaptured() {
    holdTenAndCaptureThree("hold");

    rejected(Reason.EXCEEDS_ORIGINAL, headroom.capture("a", "hold", DAILY.line(8)));
    rejected(
        Reason.EXCEEDS_ORIGINAL,
        headroom.capture("b", "hold", List.of(DAILY.line(1), SHOES.line(1))));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("c", "hold", DAILY.line(4)));
    applied(headroom.refund("d", "hold", DAILY.line(3)));
    applied(headroom.capture("e", "hold", DAILY.line(7)));

    clock.advance(TTL);
    assertThat(headroom.level(DAILY))
        .returns(balance(100, 7, MIDNIGHT), StockLevel::balance)
        .returns(n(0), StockLevel::held);
  }

  @Test
  void aFinishedHoldSaysHowItEnded() {
    for (String hold : List.of("ALREADY_CONFIRMED", "RELEASED", "CANCELLED", "EXPIRED")) {
      applied(headroom.reserve(hold, TTL, DAILY.line(10)));
    }
    applied(headroom.confirm("ALREADY_CONFIRMED"));
    applied(headroom.release("RELEASED"));
    applied(headroom.cancel("CANCELLED"));
    rejected(Reason.INSUFFICIENT, headroom.reserve("ORIGINAL_REJECTED", TTL, DAILY.line(101)));
    clock.advance(TTL);

    for (Reason reason :
        List.of(
            Reason.ALREADY_CONFIRMED,
            Reason.RELEASED,
            Reason.CANCELLED,
            Reason.EXPIRED,
            Reason.ORIGINAL_REJECTED,
            Reason.UNKNOWN_REQUEST)) {
      rejected(reason, headroom.capture("capture " + reason, reason.name(), DAILY.line(1)));
      rejected(reason, headroom.increase("increase " + reason, reason.name(), DAILY.line(1)));
    }
    assertUsed(DAILY, 10);
  }

  @Test
  void anIncreaseAddsAllOfItsLinesOrNone() {
    receive(SHOES.line(2));
    applied(headroom.reserve("hold", TTL, DAILY.line(10)));

    assertThat(
            rejected(
                    Reason.INSUFFICIENT,
                    headroom.increase("a", "hold", List.of(DAILY.line(5), SHOES.line(3))))
                .shortfalls())
        .containsExactly(shortOf(SHOES, 3, 2));
    assertThat(
            applied(headroom.increase("b", "hold", List.of(DAILY.line(5), SHOES.line(2))))
                .expiresAt())
        .contains(START.plus(TTL));

    assertThat(headroom.request("hold").orElseThrow().standing())
        .containsExactly(DAILY.line(15), SHOES.line(2));
    clock.advance(TTL);
    assertUsed(DAILY, 0);
    assertUsed(SHOES, 0);
  }

  @Test
  void eachStepAppliesOnceAndInTheWindowOfItsHold() {
    applied(headroom.reserve("hold", DAY, DAILY.line(10)));
    applied(headroom.reserve("other", DAY, DAILY.line(10)));
    Outcome increase = applied(headroom.increase("more", "hold", DAILY.line(5)));
    Outcome capture = applied(headroom.capture("part", "hold", DAILY.line(4)));
    clock.set(MIDNIGHT);
    applied(headroom.increase("next day", "hold", DAILY.line(1)));
    applied(headroom.capture("next part", "hold", DAILY.line(2)));
    applied(headroom.release("hold"));

    assertReplays(increase, anotherNode().increase("more", "hold", DAILY.line(5)));
    assertReplays(capture, anotherNode().capture("part", "hold", DAILY.line(4)));
    assertConflicts(() -> headroom.increase("more", "hold", DAILY.line(6)));
    assertConflicts(() -> headroom.adjust("more", "hold", DAILY.line(5)));
    assertConflicts(() -> headroom.capture("part", "other", DAILY.line(4)));
    assertConflicts(() -> headroom.capture("part", "hold", DAILY.line(3)));
    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("part"));
    assertUsed(DAILY.at(START), 16);
    assertUsed(DAILY, 0);
  }

  private void holdTenAndCaptureThree(String hold) {
    applied(headroom.reserve(hold, TTL, DAILY.line(10)));
    applied(headroom.capture("capture of " + hold, hold, DAILY.line(3)));
  }

  @Test
  void retentionKeepsACaptureInAWindowThatTheHoldGainedLater() {
    receive(SHOES.line(1));
    applied(headroom.reserve("hold", TTL, SHOES.line(1)));
    applied(headroom.increase("more", "hold", DAILY.line(5)));
    applied(headroom.capture("part", "hold", DAILY.line(3)));
    applied(headroom.release("hold"));
    clock.advance(HOUR.plus(TTL));
    keeping(HOUR).maintenance().purge();

    applied(headroom.refund("refund", "hold", DAILY.line(3)));
    assertUsed(DAILY, 0);
  }
}
