package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.StockLevel;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "DEDUCT, 10, 4",
    "RESERVE, 10, 4",
    "RESTOCK, 11, 3",
    "RECOUNT, 9, 3",
    "ADJUST, 10, 4",
    "CONFIRM, 10, 2",
    "SETTLE, 10, 6",
    "RELEASE, 10, 1",
    "REFUND, 10, 2",
    "CANCEL, 10, 2"
  })
  void noMovementCountsAnUnsweptHoldEvenWhenThereIsRoomBesideIt(
      Operation operation, long limit, long used) {
    receive(HATS.line(10));
    applied(headroom.deduct("order", HATS.line(1)));
    applied(headroom.reserve("open", TTL.multipliedBy(2), HATS.line(2)));
    applied(anotherNode().reserve("expired", TTL, HATS.line(6)));
    clock.advance(TTL);

    Outcome outcome =
        switch (operation) {
          case DEDUCT -> headroom.deduct("new", HATS.line(1));
          case RESERVE -> headroom.reserve("new", TTL, HATS.line(1));
          case RESTOCK -> headroom.restock("new", HATS.line(1));
          case RECOUNT -> headroom.recount("new", headroom.level(HATS).counted(8));
          case ADJUST -> headroom.adjust("new", "open", HATS.line(3));
          case CONFIRM -> headroom.confirm("open", HATS.line(1));
          case SETTLE -> headroom.settle("open", HATS.line(5));
          case RELEASE -> headroom.release("open");
          case REFUND -> headroom.refund("new", "order", HATS.line(1));
          default -> headroom.cancel("order");
        };

    assertThat(applied(outcome).movements())
        .extracting(Movement::balance)
        .containsExactly(balance(limit, used));
    assertThat(headroom.history(HATS, 0, 10))
        .extracting(HistoryEntry::operation, HistoryEntry::balance)
        .endsWith(tuple(Operation.EXPIRE, balance(10, 3)), tuple(operation, balance(limit, used)));
  }

  @Test
  void aChangeOfLimitCountsNoUnsweptHold() {
    applied(headroom.reserve("job", TTL, DAILY.line(6)));
    clock.advance(TTL);

    assertThat(applied(headroom.setLimit("set", DAILY, 10)).movements())
        .containsExactly(new Movement(DAILY, n(0), n(-90), balance(10, 0, MIDNIGHT)));
  }

  @Test
  void aShortfallCountsNoUnsweptHoldEvenIfTheRequestCouldNeverFit() {
    expire(false);

    assertThat(
            rejected(
                    Reason.INSUFFICIENT,
                    headroom.deduct("order", List.of(SHOES.line(99), SOCKS.line(99))))
                .shortfalls())
        .containsExactlyInAnyOrder(shortOf(SHOES, 99, 5), shortOf(SOCKS, 99, 5));
  }

  @ParameterizedTest(name = "then {0}")
  @ValueSource(strings = {"swept", "released", "retaken"})
  void aHoldThatWasGivenBackOnOneCounterIsGivenBackOnceOnEach(String then) {
    expire(false);
    applied(headroom.deduct("order", SOCKS.line(1)));
    assertState("cart", RequestState.EXPIRED);

    switch (then) {
      case "released" -> assertThat(headroom.release("cart").orThrow().movements()).isEmpty();
      case "retaken" -> applied(headroom.confirmOrRetake("cart"));
      default -> assertThat(headroom.maintenance().sweep()).isOne();
    }
    headroom.maintenance().sweep();

    assertUsed(SHOES, then.equals("retaken") ? 5 : 0);
    assertUsed(SOCKS, then.equals("retaken") ? 2 : 1);
    for (Counter counter : countersOf(CART)) {
      assertThat(headroom.history(counter, 0, 10))
          .extracting(HistoryEntry::operation)
          .containsOnlyOnce(Operation.EXPIRE);
    }
  }

  private void expire(boolean swept) {
    clock.advance(TTL);
    if (swept) {
      assertThat(headroom.maintenance().sweep()).isOne();
    }
  }
}
