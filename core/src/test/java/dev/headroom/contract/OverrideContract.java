package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Movement;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** {@code setLimit} overrides a limit's source until {@code clearLimit} or the window's end. */
abstract class OverrideContract extends Topic {

  OverrideContract(Way way) {
    super(way);
  }

  @Test
  void setLimitOverridesEvenAChangedConstantForTheCurrentWindowOnly() {
    Counter raised = SPEND.of(900).counter("m-1");
    applied(headroom.deduct("a", DAILY.line(30)));

    assertThat(applied(headroom.setLimit("raise", DAILY, 200)).movements())
        .containsExactly(new Movement(DAILY, n(0), n(100), balance(200, 30, MIDNIGHT)));

    rejected(Reason.INSUFFICIENT, headroom.deduct("b", raised.line(171)));
    applied(headroom.deduct("c", DAILY.line(170)));
    clock.set(MIDNIGHT);
    assertAvailable(DAILY, 100);
    rejected(Reason.INSUFFICIENT, headroom.deduct("d", DAILY.line(101)));
  }

  @Test
  void setLimitBeforeTheFirstUseOverridesAFunction() {
    Counter shop = SPEND.of(counter -> 10).counter("m-1");

    applied(headroom.setLimit("raise", shop, 40));

    applied(headroom.deduct("order", shop.line(40)));
    assertAvailable(shop, 0);
  }

  @Test
  void aLimitSetBelowUsedRefusesNewRequestsButLetsHoldsFinish() {
    applied(headroom.reserve("kept", TTL, DAILY.line(30)));
    applied(headroom.reserve("dropped", TTL, DAILY.line(20)));

    applied(headroom.setLimit("cut", DAILY, 10));

    assertAvailable(DAILY, 0);
    assertThat(headroom.balance(DAILY).overdrawn()).isEqualTo(n(40));
    rejected(Reason.INSUFFICIENT, headroom.deduct("order", DAILY.line(1)));
    applied(headroom.adjust("less", "kept", DAILY.line(25)));
    applied(headroom.confirm("kept"));
    applied(headroom.release("dropped"));
    assertThat(headroom.balance(DAILY)).isEqualTo(balance(10, 25, MIDNIGHT));
  }

  @Test
  void anOverrideBeatsEverySourceUntilItIsCleared() {
    List<Counter> sources =
        List.of(
            SPEND.of(10).counter("constant"),
            SPEND.of(c -> 10).counter("function"),
            SPEND.ofGivenAmounts().counter("given").withLimit(10));
    for (Counter counter : sources) {
      String key = counter.key();
      applied(headroom.setLimit("set " + key, counter, 40));
      clock.advance(STALE);
      applied(headroom.deduct("a " + key, counter.line(11)));
      assertAvailable(counter, 29);

      assertThat(applied(headroom.clearLimit("clear " + key, counter)).movements())
          .containsExactly(new Movement(counter, n(0), n(-30), balance(10, 11, MIDNIGHT)));

      rejected(Reason.INSUFFICIENT, anotherNode().deduct("b " + key, counter.line(1)));
      applied(headroom.deduct("c " + key, counter.withLimit(12).line(1)));
    }
  }

  @Test
  void setLimitNeverRunsTheFunction() {
    AtomicInteger runs = new AtomicInteger();
    Counter shop = SPEND.of(counter -> runs.incrementAndGet()).counter("m-1");

    applied(headroom.setLimit("first", shop, 40));
    clock.advance(STALE);
    applied(headroom.setLimit("second", shop, 50));

    assertThat(runs).hasValue(0);
  }

  @Test
  void clearLimitIsARequestLikeAnyOther() {
    applied(headroom.setLimit("set", DAILY, 40));
    Outcome cleared = applied(headroom.clearLimit("clear", DAILY));
    applied(headroom.setLimit("set again", DAILY, 30));

    assertReplays(cleared, headroom.clearLimit("clear", DAILY));
    assertConflicts(() -> headroom.clearLimit("set", DAILY));
    assertConflicts(() -> headroom.clearLimit("clear", SPEND.of(100).counter("m-2")));
    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("clear"));

    assertAvailable(DAILY, 30);
    assertThat(headroom.request("clear").orElseThrow().operation())
        .isEqualTo(Operation.CLEAR_LIMIT);
    assertThat(headroom.history(DAILY, START, 0, 10))
        .extracting(HistoryEntry::operation, HistoryEntry::limitChange)
        .containsExactly(
            tuple(Operation.SET_LIMIT, n(-60)),
            tuple(Operation.CLEAR_LIMIT, n(60)),
            tuple(Operation.SET_LIMIT, n(-70)));
  }

  @Test
  void clearingWhatWasNeverSetChangesNothing() {
    applied(headroom.deduct("order", DAILY.line(1)));

    assertThat(applied(headroom.clearLimit("clear", DAILY)).movements())
        .containsExactly(new Movement(DAILY, n(0), n(0), balance(100, 1, MIDNIGHT)));
  }

  @Test
  void clearingWithoutAnAmountOnlyEndsTheOverride() {
    Counter card = SPEND.ofGivenAmounts().counter("card");
    applied(headroom.setLimit("set", card, 40));

    applied(headroom.clearLimit("clear", card));

    assertAvailable(card, 40);
    rejected(Reason.INSUFFICIENT, headroom.deduct("order", card.withLimit(5).line(6)));
  }

  @Test
  void aClearWithoutAnAmountBringsBackTheOneBeforeTheOverride() {
    applied(headroom.deduct("order", DAILY.line(3)));
    applied(headroom.setLimit("raise", DAILY, 500));
    applied(headroom.setLimit("again", DAILY, 600));
    Headroom other = anotherNode();
    Counter lookedUp = other.request("order").orElseThrow().lines().get(0).counter();

    applied(other.clearLimit("clear", lookedUp));

    assertThat(other.balance(lookedUp)).isEqualTo(balance(100, 3, MIDNIGHT));
  }

  @Test
  void anAmountThatIsFixedForTheWindowOutlastsAnOverride() {
    AtomicInteger amount = new AtomicInteger(10);
    Counter card = SPEND.of(c -> amount.get()).fixedPerWindow().counter("card");
    applied(headroom.deduct("order", card.line(3)));
    amount.set(20);
    applied(headroom.setLimit("raise", card, 50));

    applied(anotherNode().clearLimit("clear", card));

    assertAvailable(card, 7);
  }

  @Test
  void afterAClearTheNextGivenAmountIsFixedForTheWindow() {
    Counter card = SPEND.ofGivenAmounts().fixedPerWindow().counter("card");
    applied(headroom.setLimit("freeze", card, 0));
    applied(headroom.clearLimit("thaw", card));

    applied(headroom.deduct("order", card.withLimit(5).line(4)));

    assertAvailable(card.withLimit(99), 1);
  }

  @Test
  void anOverrideAlsoHoldsForARetake() {
    applied(headroom.reserve("cart", TTL, DAILY.line(80)));
    applied(headroom.setLimit("cut", DAILY, 79));
    clock.advance(TTL);

    rejected(Reason.INSUFFICIENT, headroom.confirmOrRetake("cart"));
    applied(headroom.clearLimit("clear", DAILY));
    applied(headroom.confirmOrRetake("cart"));
  }
}
