package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A limit follows what its function says, and outlasts the function's failures. */
abstract class LimitFunctionContract extends Topic {

  private final AtomicLong contract = new AtomicLong(100);
  private final Limit spend = SPEND.of(counter -> contract.get());
  private final Counter shop = spend.counter("m-1");

  LimitFunctionContract(Way way) {
    super(way);
  }

  @Test
  void aWriteMeetsANewAnswerAfterAMinuteAndRecordsIt() {
    applied(headroom.deduct("a", shop.line(1)));
    contract.set(10);
    clock.advance(STALE);

    rejected(Reason.INSUFFICIENT, headroom.deduct("b", shop.line(10)));

    assertThat(headroom.history(shop, START, 0, 10))
        .last()
        .returns(Operation.SET_LIMIT, HistoryEntry::operation)
        .returns("b", HistoryEntry::requestId)
        .returns(balance(10, 1, MIDNIGHT), HistoryEntry::balance);
  }

  @Test
  void everyReadMeetsANewAnswerAfterAMinute() {
    applied(headroom.deduct("a", shop.line(1)));
    List<Supplier<BigDecimal>> reads =
        List.of(
            () -> headroom.balance(shop).available(),
            () -> headroom.balance(shop, START).available(),
            () -> headroom.level(shop).balance().available(),
            () -> headroom.check(shop.line(1_000)).get(0).available());

    for (Supplier<BigDecimal> available : reads) {
      long amount = contract.addAndGet(10);
      clock.advance(STALE);
      assertThat(available.get()).isEqualTo(n(amount - 1));
    }
  }

  @Test
  void refreshedEverySetsHowOldAnAnswerMayBe() {
    Counter eager = spend.refreshedEvery(Duration.ofSeconds(10)).counter("m-1");
    applied(headroom.reserve("cart", TTL, eager.line(1)));
    contract.set(200);
    clock.advance(Duration.ofMillis(10_001));

    applied(headroom.adjust("more", "cart", eager.line(200)));
  }

  @Test
  void aLimitWithoutAWindowFollowsItsFunctionToo() {
    Counter credit = Limit.named("credit").of(counter -> contract.get()).counter("m-1");
    applied(headroom.deduct("a", credit.line(100)));
    contract.set(101);
    clock.advance(STALE);

    applied(headroom.deduct("b", credit.line(1)));
  }

  @Test
  void aRetakeMeetsANewAnswer() {
    applied(headroom.reserve("cart", TTL, shop.line(80)));
    contract.set(50);
    clock.advance(TTL);

    rejected(Reason.INSUFFICIENT, headroom.confirmOrRetake("cart"));
  }

  @Test
  void anAnswerIsForOneKeyInOneTenant() {
    applied(headroom.deduct("a", shop.line(1)));
    contract.set(5);

    rejected(Reason.INSUFFICIENT, headroom.deduct("b", spend.counter("m-2").line(6)));
    rejected(Reason.INSUFFICIENT, headroom.tenant("t").deduct("c", shop.line(6)));
  }

  @Test
  void theFunctionIsToldTheWindowThatItIsAskedAbout() {
    Duration day = Duration.ofDays(1);
    Window.Span today = new Window.Span(MIDNIGHT.minus(day), MIDNIGHT);
    Window.Span yesterday = new Window.Span(today.start().minus(day), today.start());
    Window.Span tomorrow = new Window.Span(MIDNIGHT, MIDNIGHT.plus(day));
    Map<Window.Span, Integer> amounts = Map.of(yesterday, 10, today, 20, tomorrow, 30);
    Counter byDay = SPEND.of(counter -> amounts.get(counter.window().orElseThrow())).counter("m-1");

    applied(headroom.deduct("order", byDay.line(20)));

    assertThat(headroom.balance(byDay, START.minus(day))).isEqualTo(balance(10, 0, today.start()));
    assertThat(headroom.balance(byDay, MIDNIGHT)).isEqualTo(balance(30, 0, tomorrow.end()));
    assertThat(headroom.balance(byDay)).isEqualTo(balance(20, 20, MIDNIGHT));
  }

  @Test
  void theFunctionOfALimitThatNeverResetsIsToldNoWindow() {
    assertAvailable(Limit.named("credit").of(c -> c.window().isEmpty() ? 1 : 2).counter("m-1"), 1);
  }

  @Test
  void aRefreshThatThrowsLeavesTheLastAmountAndIsCountedAndTriedAgain()
      throws InterruptedException {
    RuntimeException down = new IllegalStateException("the contract service is down");
    AtomicReference<Integer> answer = new AtomicReference<>(10);
    Counter flaky =
        SPEND.of(c -> Optional.ofNullable(answer.get()).orElseThrow(() -> down)).counter("m-1");
    applied(headroom.deduct("a", flaky.line(4)));
    answer.set(null);
    clock.advance(STALE);

    applied(headroom.deduct("b", flaky.line(6)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("c", flaky.line(1)));
    assertThat(headroom.balance(flaky)).isEqualTo(balance(10, 10, MIDNIGHT));
    assertThat(events.nextLimitFailure()).isSameAs(down);
    // What is stored is a known amount too.
    Headroom restarted = anotherNode();
    assertThat(restarted.balance(flaky)).isEqualTo(balance(10, 10, MIDNIGHT));
    rejected(Reason.INSUFFICIENT, restarted.deduct("d", flaky.line(1)));

    answer.set(11);
    clock.advance(STALE);
    applied(headroom.deduct("e", flaky.line(1)));
  }

  @Test
  void aReadWithNoKnownAmountThrowsWhatTheFunctionThrew() {
    RuntimeException down = new IllegalStateException("the contract service is down");
    Counter unknown =
        SPEND
            .of(
                c -> {
                  throw down;
                })
            .counter("m-1");

    assertThatThrownBy(() -> headroom.balance(unknown)).isSameAs(down);
  }
}
