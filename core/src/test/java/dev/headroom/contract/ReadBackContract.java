package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestRecord;
import dev.headroom.Shortfall;
import dev.headroom.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A counter that Headroom handed out works like the one that it was given. */
abstract class ReadBackContract extends Topic {

  /** Where a caller gets a counter without having its {@link Limit}. */
  enum From {
    LOOK_UP,
    LOOKED_UP_MOVEMENT,
    LOOKED_UP_SHORTFALL,
    RELEASE
  }

  ReadBackContract(Way way) {
    super(way);
  }

  @BeforeEach
  void spend() {
    applied(headroom.reserve("cart", TTL, DAILY.line(10)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("greedy", DAILY.line(91)));
    applied(headroom.reserve("dropped", TTL, DAILY.line(1)));
  }

  @ParameterizedTest
  @EnumSource(From.class)
  void itWorksInEveryCall(From from) {
    Outcome.Applied released = applied(headroom.release("dropped"));
    RequestRecord cart = headroom.request("cart").orElseThrow();
    Counter counter =
        switch (from) {
          case LOOK_UP -> cart.lines().get(0).counter();
          case LOOKED_UP_MOVEMENT -> cart.outcome().orThrow().movements().get(0).counter();
          case LOOKED_UP_SHORTFALL ->
              ((Outcome.Rejected) headroom.request("greedy").orElseThrow().outcome())
                  .shortfalls()
                  .get(0)
                  .counter();
          case RELEASE -> released.movements().get(0).counter();
        };

    assertThat(headroom.balance(counter)).isEqualTo(balance(100, 10, MIDNIGHT));
    assertThat(headroom.level(counter).held()).isEqualTo(n(10));
    assertThat(headroom.check(counter.line(91)))
        .containsExactly(new Shortfall(DAILY, n(91), n(90), Optional.of(MIDNIGHT)));
    assertThat(headroom.history(counter, START, 0, 10))
        .isNotEmpty()
        .isEqualTo(headroom.history(DAILY, START, 0, 10));
    applied(headroom.adjust("more", "cart", counter.line(20)));
    applied(headroom.deduct("order", counter.line(80)));
    applied(headroom.reserve("extra", TTL, counter.withLimit(101).line(1)));
    applied(headroom.setLimit("set", counter, 500));
    applied(headroom.clearLimit("clear", counter));
    assertThat(headroom.balance(counter)).isEqualTo(balance(100, 101, MIDNIGHT));
  }

  @Test
  void itFollowsTheNewestDefinitionThatTheInstanceHasMet() {
    Counter counter = lookedUp(headroom);
    assertAvailable(SPEND.of(50).counter("m-1"), 39);
    assertAvailable(SPEND.of(70).counter("m-2"), 70);
    // The same name with another unit is another limit.
    assertAvailable(Limit.named("spend").per(Window.month(SEOUL)).of(7).counter("m-1"), 7);

    assertThat(headroom.balance(counter)).isEqualTo(balance(50, 11, MIDNIGHT));
    rejected(Reason.INSUFFICIENT, headroom.deduct("a", counter.line(40)));
    clock.set(MIDNIGHT);
    assertThat(applied(headroom.deduct("b", counter.line(50))).movements())
        .containsExactly(
            new Movement(DAILY, n(50), n(0), balance(50, 50, MIDNIGHT.plus(Duration.ofDays(1)))));
  }

  @Test
  void aCallThatNamesNoLimitNeverFollowsAnotherKeys() {
    Counter free = SPEND.of(10).counter("free");
    Limit gold = SPEND.of(1_000);
    applied(headroom.reserve("expired", TTL, free.line(10)));
    clock.advance(TTL);
    applied(headroom.reserve("open", TTL, free.line(1)));
    applied(headroom.deduct("used", free.line(9)));

    for (Headroom node : List.of(headroom, anotherNode())) {
      applied(node.consume(gold.counter("gold").line(1)));
      assertThat(node.list(gold, "", 9)).hasSize(3);
      Counter lookedUp = node.request("used").orElseThrow().lines().get(0).counter();

      rejected(Reason.INSUFFICIENT, node.confirmOrRetake("expired"));
      rejected(Reason.INSUFFICIENT, node.consume(lookedUp.line(1)));
      assertThat(node.balance(lookedUp)).isEqualTo(balance(10, 10, MIDNIGHT));
    }
    assertThat(applied(headroom.release("open")).movements())
        .containsExactly(new Movement(free, n(-1), n(0), balance(10, 9, MIDNIGHT)));
    assertThat(applied(headroom.cancel("used")).movements())
        .containsExactly(new Movement(free, n(-9), n(0), balance(10, 0, MIDNIGHT)));
  }

  @Test
  void onAnInstanceThatHasMetNoDefinitionItHasTheStoredAmountAndZone() {
    // It is the 16th in Seoul and still the 15th in UTC, so a guessed zone finds the wrong day.
    clock.set(MIDNIGHT);
    Instant end = MIDNIGHT.plus(Duration.ofDays(1));
    applied(headroom.reserve("today", TTL, DAILY.line(30)));
    Headroom other = anotherNode();
    Counter counter = other.request("today").orElseThrow().lines().get(0).counter();

    assertThat(other.balance(counter)).isEqualTo(balance(100, 30, end));
    assertThat(other.history(counter, MIDNIGHT, 0, 10))
        .extracting(HistoryEntry::requestId)
        .containsExactly("today");
    applied(other.adjust("more", "today", counter.line(40)));
    rejected(Reason.INSUFFICIENT, other.deduct("a", counter.line(61)));
    assertThat(applied(other.deduct("b", counter.line(60))).movements())
        .containsExactly(new Movement(DAILY, n(60), n(0), balance(100, 100, end)));
  }

  private static Counter lookedUp(Headroom node) {
    return node.request("cart").orElseThrow().standing().get(0).counter();
  }
}
