package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Balance;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The steps of a hold before its deadline. */
abstract class HoldContract extends Topic {
  HoldContract(Way way) {
    super(way);
  }

  private static final List<Line> CART = List.of(SHOES.line(4), SOCKS.line(2));

  private Outcome.Applied reserved;

  @BeforeEach
  void holdACart() {
    receive(SHOES.line(10), SOCKS.line(10), HATS.line(10));
    reserved = applied(headroom.reserve("cart", TTL, CART));
  }

  @Test
  void aHoldIsUsedButStillOnHand() {
    assertThat(reserved.expiresAt()).contains(START.plus(TTL));
    assertThat(headroom.level(SHOES))
        .returns(balance(10, 4), StockLevel::balance)
        .returns(n(4), StockLevel::held)
        .returns(n(10), StockLevel::onHand);

    rejected(Reason.INSUFFICIENT, headroom.deduct("order", SHOES.line(7)));
    rejected(
        Reason.INSUFFICIENT, headroom.reserve("other", TTL, List.of(SHOES.line(7), HATS.line(1))));
    rejected(Reason.ORIGINAL_REJECTED, headroom.confirm("other"));
    assertLevels(4, 2, 0);
  }

  @Test
  void aFullConfirmKeepsEverythingForGood() {
    Outcome.Applied confirmed = applied(headroom.confirm("cart"));
    clock.advance(TTL);

    assertThat(confirmed.movements()).isEmpty();
    assertReplays(confirmed, headroom.confirm("cart"));
    assertReplays(confirmed, headroom.confirmOrRetake("cart"));
    assertThat(headroom.maintenance().sweep()).isZero();
    assertThat(headroom.level(SHOES))
        .returns(n(0), StockLevel::held)
        .returns(n(6), StockLevel::onHand);
    assertLevels(4, 2, 0);
  }

  @Test
  void aPartialConfirmGivesBackTheRestOnce() {
    List<Line> part = List.of(SHOES.line(3), SOCKS.line(0));

    Outcome.Applied confirmed = applied(headroom.confirm("cart", part));

    assertThat(confirmed.movements())
        .containsExactlyInAnyOrder(
            new Movement(SHOES, n(-1), n(0), balance(10, 3)),
            new Movement(SOCKS, n(-2), n(0), balance(10, 0)));
    assertReplays(confirmed, headroom.confirm("cart", part));
    assertConflicts(() -> headroom.confirm("cart", List.of(SHOES.line(2), SOCKS.line(0))));
    assertConflicts(() -> headroom.confirm("cart"));
    assertLevels(3, 0, 0);
  }

  @Test
  void aPartMustListEveryHeldCounterAndStayWithinTheHold() {
    assertThatThrownBy(() -> headroom.confirm("cart", SHOES.line(1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("socks");
    assertThatThrownBy(() -> headroom.settle("cart", SHOES.line(1)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("socks");
    rejected(
        Reason.EXCEEDS_ORIGINAL, headroom.confirm("cart", List.of(SHOES.line(5), SOCKS.line(0))));

    assertLevels(4, 2, 0);
    applied(headroom.confirm("cart"));
  }

  @Test
  void settleTakesWhatWasSpentEvenPastTheLimit() {
    List<Line> spent = List.of(SHOES.line(13), SOCKS.line(1));

    Outcome settled = applied(headroom.settle("cart", spent));

    assertReplays(settled, headroom.settle("cart", spent));
    assertConflicts(() -> headroom.settle("cart", CART));
    assertThat(headroom.balance(SHOES))
        .returns(n(0), Balance::available)
        .returns(n(3), Balance::overdrawn);
    rejected(Reason.INSUFFICIENT, headroom.deduct("order", SHOES.line(1)));
    assertLevels(13, 1, 0);
  }

  @Test
  void releaseGivesBackEverythingOnceAndEndsTheHold() {
    Outcome released = applied(headroom.release("cart"));

    assertReplays(released, headroom.release("cart"));
    rejected(Reason.RELEASED, headroom.confirm("cart"));
    rejected(Reason.RELEASED, headroom.confirmOrRetake("cart"));
    rejected(Reason.RELEASED, headroom.settle("cart", CART));
    rejected(Reason.RELEASED, headroom.extend("cart", TTL));
    rejected(Reason.RELEASED, headroom.adjust("change", "cart", SHOES.line(1)));
    assertLevels(0, 0, 0);
  }

  @Test
  void whatIsConfirmedOrDeductedIsNoLongerAHold() {
    applied(headroom.confirm("cart"));
    applied(headroom.deduct("order", HATS.line(1)));

    for (String id : List.of("cart", "order")) {
      rejected(Reason.ALREADY_CONFIRMED, headroom.release(id));
      rejected(Reason.ALREADY_CONFIRMED, headroom.extend(id, TTL));
      rejected(Reason.ALREADY_CONFIRMED, headroom.settle(id, CART));
      rejected(Reason.ALREADY_CONFIRMED, headroom.adjust("change " + id, id, SHOES.line(1)));
    }
    assertLevels(4, 2, 1);
  }

  @Test
  void adjustMakesTheHoldTheseLinesOrLeavesItAsItWas() {
    Outcome tooMuch = headroom.adjust("a", "cart", List.of(SHOES.line(11), HATS.line(1)));
    rejected(Reason.INSUFFICIENT, tooMuch);
    assertLevels(4, 2, 0);

    Outcome fits = headroom.adjust("b", "cart", List.of(SHOES.line(10), HATS.line(1)));
    assertThat(applied(fits).expiresAt()).contains(START.plus(TTL));
    assertLevels(10, 0, 1);

    clock.advance(TTL);
    assertLevels(0, 0, 0);
    applied(headroom.deduct("order", HATS.line(10)));
  }

  @Test
  void extendMovesTheDeadlineOnlyForward() {
    assertThat(applied(headroom.extend("cart", Duration.ofMinutes(1))).expiresAt())
        .contains(START.plus(TTL));

    clock.advance(Duration.ofMinutes(5));
    assertThat(applied(headroom.extend("cart", TTL)).expiresAt())
        .contains(START.plus(Duration.ofMinutes(15)));

    clock.advance(Duration.ofMinutes(9));
    assertThat(headroom.maintenance().sweep()).isZero();
    rejected(Reason.INSUFFICIENT, headroom.deduct("order", SHOES.line(7)));
    clock.advance(Duration.ofMinutes(1));
    assertLevels(0, 0, 0);
  }

  @Test
  void aStepOnAnUnknownIdIsNotRecordedAndCanBeTriedAgain() {
    rejected(Reason.UNKNOWN_REQUEST, headroom.adjust("change", "late", HATS.line(3)));
    rejected(Reason.UNKNOWN_REQUEST, headroom.extend("late", TTL));
    rejected(Reason.UNKNOWN_REQUEST, headroom.confirm("late"));
    rejected(Reason.UNKNOWN_REQUEST, headroom.confirm("late", HATS.line(1)));
    rejected(Reason.UNKNOWN_REQUEST, headroom.confirmOrRetake("late"));
    rejected(Reason.UNKNOWN_REQUEST, headroom.settle("late", HATS.line(1)));
    rejected(Reason.UNKNOWN_REQUEST, headroom.refund("refund", "late", HATS.line(1)));

    applied(headroom.reserve("late", TTL, HATS.line(1)));
    applied(headroom.adjust("change", "late", HATS.line(3)));
    applied(headroom.confirm("late"));
    applied(headroom.refund("refund", "late", HATS.line(1)));
    assertUsed(HATS, 2);
  }

  private void assertLevels(long shoesUsed, long socksUsed, long hatsUsed) {
    assertThat(headroom.balances(List.of(SHOES, SOCKS, HATS)).values())
        .containsExactly(balance(10, shoesUsed), balance(10, socksUsed), balance(10, hatsUsed));
  }
}
