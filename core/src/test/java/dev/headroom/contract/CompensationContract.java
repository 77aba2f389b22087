package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Refunds and cancellations never give back more than was taken. */
abstract class CompensationContract extends Topic {
  CompensationContract(Way way) {
    super(way);
  }

  @BeforeEach
  void sell() {
    receive(SHOES.line(10), SOCKS.line(10));
    applied(headroom.deduct("order", List.of(SHOES.line(5), DAILY.line(50))));
  }

  @Test
  void refundsTogetherStayWithinTheOriginal() {
    assertThat(applied(headroom.refund("a", "order", SHOES.line(2))).movements())
        .containsExactly(new Movement(SHOES, n(-2), n(0), balance(10, 3)));

    List<Line> tooMuch = List.of(SHOES.line(4), DAILY.line(1));
    Outcome refused = rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("b", "order", tooMuch));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("c", "order", SOCKS.line(1)));
    applied(headroom.refund("d", "order", SHOES.line(3)));
    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("e", "order", SHOES.line(1)));

    assertReplays(refused, headroom.refund("b", "order", tooMuch));
    assertUsed(SHOES, 0);
    assertUsed(DAILY, 50);
  }

  @Test
  void aHoldIsRefundedOnlyOnceConfirmedAndOnlyWhatWasKept() {
    applied(headroom.reserve("cart", TTL, SOCKS.line(4)));
    rejected(Reason.NOT_CONFIRMED, headroom.refund("a", "cart", SOCKS.line(1)));

    applied(headroom.confirm("cart", SOCKS.line(3)));

    rejected(Reason.EXCEEDS_ORIGINAL, headroom.refund("b", "cart", SOCKS.line(4)));
    applied(headroom.refund("c", "cart", SOCKS.line(3)));
    assertUsed(SOCKS, 0);
  }

  @Test
  void theLinesOfALookUpCanBeRefunded() {
    List<Line> standing = headroom.request("order").orElseThrow().standing();

    applied(headroom.refund("refund", "order", standing));

    assertUsed(SHOES, 0);
    assertUsed(DAILY, 0);
  }

  @Test
  void cancelGivesBackTheRestOnce() {
    applied(headroom.deduct("other", SHOES.line(1)));
    applied(headroom.refund("a", "order", SHOES.line(2)));

    Outcome.Applied cancelled = applied(headroom.cancel("order"));

    assertThat(cancelled.movements())
        .containsExactlyInAnyOrder(
            new Movement(SHOES, n(-3), n(0), balance(10, 1)),
            new Movement(DAILY, n(-50), n(0), balance(100, 0, MIDNIGHT)));
    assertReplays(cancelled, headroom.cancel("order"));
    rejected(Reason.CANCELLED, headroom.refund("b", "order", SHOES.line(1)));
    assertUsed(SHOES, 1);
  }

  @Test
  void cancelUndoesAHoldInAnyState() {
    List<String> ids = List.of("open", "confirmed", "settled", "released");
    ids.forEach(id -> applied(headroom.reserve(id, TTL, SOCKS.line(2))));
    applied(headroom.confirm("confirmed"));
    applied(headroom.settle("settled", SOCKS.line(30)));
    applied(headroom.release("released"));

    for (String id : ids) {
      applied(headroom.cancel(id));
      rejected(Reason.CANCELLED, headroom.confirmOrRetake(id));
    }

    assertUsed(SOCKS, 0);
  }

  @Test
  void cancelTakesBackARestockOnlyWhileItIsAvailable() {
    applied(headroom.restock("wrong", List.of(SOCKS.line(1), HATS.line(5))));
    applied(headroom.deduct("hat", HATS.line(1)));

    assertThat(rejected(Reason.INSUFFICIENT, headroom.cancel("wrong")).shortfalls())
        .containsExactly(shortOf(HATS, 5, 4));
    assertAvailable(SOCKS, 11);

    receive(HATS.line(1));
    applied(headroom.cancel("wrong"));

    assertSince(Reason.CANCELLED, headroom.restock("wrong", List.of(SOCKS.line(1), HATS.line(5))));
    assertAvailable(SOCKS, 10);
    assertAvailable(HATS, 0);
  }

  @Test
  void anUndoThatArrivesFirstStopsTheLateRequest() {
    assertThat(applied(headroom.release("late hold")).movements()).isEmpty();
    assertThat(applied(headroom.cancel("late order")).movements()).isEmpty();
    applied(headroom.cancel("late delivery"));

    Outcome hold = rejected(Reason.RELEASED, headroom.reserve("late hold", TTL, SOCKS.line(1)));
    rejected(Reason.CANCELLED, headroom.deduct("late order", SOCKS.line(1)));
    rejected(Reason.CANCELLED, headroom.restock("late delivery", SOCKS.line(1)));

    assertReplays(hold, headroom.reserve("late hold", TTL, SOCKS.line(1)));
    assertThat(headroom.balance(SOCKS)).isEqualTo(balance(10, 0));
  }

  @Test
  void whatTookNothingGivesNothingBack() {
    rejected(Reason.INSUFFICIENT, headroom.deduct("refused", SHOES.line(6)));
    applied(headroom.setLimit("limit", DAILY, 70));
    applied(headroom.restock("delivery", SHOES.line(1)));
    applied(headroom.refund("refund", "order", SHOES.line(1)));

    rejected(Reason.ORIGINAL_REJECTED, headroom.refund("a", "refused", SHOES.line(1)));
    assertThat(applied(headroom.cancel("refused")).movements()).isEmpty();
    rejected(Reason.NOT_REVERSIBLE, headroom.refund("b", "delivery", SHOES.line(1)));
    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("limit"));
    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("refund"));

    assertThat(headroom.balances(List.of(SHOES, DAILY)).values())
        .containsExactly(balance(11, 4), balance(70, 50, MIDNIGHT));
  }

  @Test
  void onlyAnUndoOfAnUnknownIdIsEarlyAndSoAreItsRepeats() {
    Outcome.Applied cancelled = applied(headroom.cancel("late order"));
    Outcome.Applied released = applied(headroom.release("late hold"));
    rejected(Reason.CANCELLED, headroom.deduct("late order", SOCKS.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("refused", SHOES.line(6)));
    applied(headroom.reserve("expired", TTL, SOCKS.line(1)));
    clock.advance(TTL);

    assertThat(List.of(cancelled, released)).allMatch(Outcome.Applied::early);
    assertReplays(cancelled, anotherNode().cancel("late order"));
    assertReplays(released, headroom.release("late hold"));
    assertThat(
            List.of(
                headroom.cancel("order"),
                headroom.cancel("order"),
                headroom.cancel("refused"),
                headroom.release("expired")))
        .noneMatch(outcome -> outcome.orThrow().early());
  }
}
