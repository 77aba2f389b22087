package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hold past its deadline. Whether it has been swept changes no verdict. */
abstract class ExpiryContract extends Topic {
  ExpiryContract(Way way) {
    super(way);
  }

  private static final List<Line> CART = List.of(SHOES.line(5), SOCKS.line(1));

  @BeforeEach
  void holdAllTheShoes() {
    receive(SHOES.line(5), SOCKS.line(5));
    applied(headroom.reserve("cart", TTL, CART));
  }

  @Test
  void aHoldStandsUntilItsLastMicrosecond() {
    clock.advance(TTL.minusNanos(1_000));

    assertThat(headroom.maintenance().sweep()).isZero();
    rejected(Reason.INSUFFICIENT, headroom.deduct("order", SHOES.line(1)));
    applied(headroom.confirm("cart"));
  }

  @ParameterizedTest(name = "swept: {0}")
  @ValueSource(booleans = {false, true})
  void atItsDeadlineAHoldIsGone(boolean swept) {
    expire(swept);

    assertThat(headroom.level(SHOES))
        .returns(balance(5, 0), StockLevel::balance)
        .returns(n(0), StockLevel::held);
    assertThat(headroom.check(SHOES.line(5))).isEmpty();
    assertState("cart", RequestState.EXPIRED);
    rejected(Reason.EXPIRED, headroom.confirm("cart"));
    rejected(Reason.EXPIRED, headroom.confirm("cart", CART));
    rejected(Reason.EXPIRED, headroom.extend("cart", TTL));
    rejected(Reason.EXPIRED, headroom.adjust("change", "cart", SHOES.line(1)));
    rejected(Reason.EXPIRED, headroom.refund("refund", "cart", SHOES.line(1)));
    assertUsed(SHOES, 0);
  }

  @ParameterizedTest(name = "swept: {0}")
  @ValueSource(booleans = {false, true})
  void aDeductionOnAnyNodeGetsWhatAnExpiredHoldHad(boolean swept) {
    expire(swept);

    Headroom other = anotherNode();
    assertThat(rejected(Reason.INSUFFICIENT, other.deduct("a", SHOES.line(6))).shortfalls())
        .containsExactly(shortOf(SHOES, 6, 5));
    applied(other.deduct("b", SHOES.line(5)));

    assertThat(headroom.release("cart").orThrow().movements()).isEmpty();
    assertUsed(SHOES, 5);
    assertUsed(SOCKS, 0);
  }

  @Test
  void aNodeThatNeverSawTheHoldStillGetsWhatItHad() {
    receive(HATS.line(2));
    applied(headroom.deduct("a", HATS.line(1)));
    applied(anotherNode().reserve("hat", TTL, HATS.line(1)));
    clock.advance(TTL);

    applied(headroom.deduct("b", HATS.line(1)));

    assertUsed(HATS, 2);
  }

  @Test
  void everyStepThatNeedsRoomGetsItFromExpiredHolds() {
    Duration second = Duration.ofSeconds(1);
    expire(false);
    applied(headroom.reserve("a", second, SHOES.line(5)));
    clock.advance(second);
    applied(headroom.reserve("b", second, SOCKS.line(1)));
    applied(headroom.adjust("change", "b", SHOES.line(5)));
    clock.advance(second);
    applied(headroom.confirmOrRetake("cart"));
    assertUsed(SHOES, 5);

    applied(headroom.restock("hats", HATS.line(1)));
    applied(headroom.reserve("c", second, HATS.line(1)));
    clock.advance(second);
    applied(headroom.cancel("hats"));
    assertThat(headroom.balance(HATS)).isEqualTo(balance(0, 0));
  }

  @ParameterizedTest(name = "swept: {0}")
  @ValueSource(booleans = {false, true})
  void aLatePaymentRetakesTheHoldOnlyIfItFits(boolean swept) {
    expire(swept);
    applied(headroom.deduct("order", SOCKS.line(5)));

    assertThat(rejected(Reason.INSUFFICIENT, headroom.confirmOrRetake("cart")).shortfalls())
        .containsExactly(shortOf(SOCKS, 1, 0));
    assertUsed(SHOES, 0);

    receive(SOCKS.line(1));
    Outcome retaken = applied(headroom.confirmOrRetake("cart"));

    assertReplays(retaken, headroom.confirmOrRetake("cart"));
    assertState("cart", RequestState.CONFIRMED);
    assertUsed(SHOES, 5);
    assertUsed(SOCKS, 6);
  }

  @ParameterizedTest(name = "swept: {0}")
  @ValueSource(booleans = {false, true})
  void settleWorksAfterExpiry(boolean swept) {
    expire(swept);
    applied(headroom.deduct("order", SOCKS.line(4)));

    applied(headroom.settle("cart", List.of(SHOES.line(2), SOCKS.line(3))));

    assertUsed(SHOES, 2);
    assertThat(headroom.balance(SOCKS)).isEqualTo(balance(5, 7));
  }

  private void expire(boolean swept) {
    clock.advance(TTL);
    if (swept) {
      assertThat(headroom.maintenance().sweep()).isOne();
    }
  }
}
