package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Maintenance;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Window;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many threads and two nodes at once. No call may fail, and no transaction may deadlock. */
abstract class RaceContract extends Topic {
  RaceContract(Way way) {
    super(way);
  }

  private static final int ROUNDS = 12;

  @AfterEach
  void nothingDeadlocked() {
    assertThat(events.retries()).doesNotContain(RetryCause.DEADLOCK);
  }

  @ParameterizedTest(name = "{0} nodes")
  @ValueSource(ints = {1, 2})
  void exactly30Of50FitALimitWhoseRowDoesNotExistYet(int nodeCount) {
    List<Headroom> nodes = Stream.generate(this::anotherNode).limit(nodeCount).toList();
    Counter shop = Limit.named("cancel").per(Window.day(SEOUL)).of(300_000).counter("m-1");

    List<Outcome> outcomes =
        Race.of(50, i -> nodes.get(i % nodeCount).deduct("cancel-" + i, shop.line(10_000)));

    assertWinners(30, Reason.INSUFFICIENT, outcomes);
    assertUsed(shop, 300_000);
  }

  @ParameterizedTest(name = "{0} threads")
  @ValueSource(ints = {30, 150})
  void exactly20BuyersGetAStockOf20(int threads) {
    receive(SHOES.line(20));

    List<Outcome> outcomes = Race.of(threads, i -> headroom.deduct("order-" + i, SHOES.line(1)));

    assertWinners(20, Reason.INSUFFICIENT, outcomes);
    assertThat(outcomes.stream().filter(Outcome::isApplied))
        .extracting(won -> won.orThrow().movements().get(0).balance().used().intValueExact())
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 20).boxed().toList());
    assertUsed(SHOES, 20);
  }

  @Test
  void linesInOppositeOrdersDoNotDeadlock() {
    receive(SHOES.line(30), SOCKS.line(100));
    Headroom other = anotherNode();

    List<Outcome> outcomes =
        Race.of(
            40,
            i ->
                i % 2 == 0
                    ? headroom.deduct(
                        "order-" + i, List.of(SHOES.line(1), SOCKS.line(1), DAILY.line(1)))
                    : other.deduct(
                        "order-" + i, List.of(DAILY.line(1), SOCKS.line(1), SHOES.line(1))));

    assertWinners(30, Reason.INSUFFICIENT, outcomes);
    List.of(SHOES, SOCKS, DAILY).forEach(counter -> assertUsed(counter, 30));
  }

  @ParameterizedTest(name = "amount {0}")
  @ValueSource(ints = {1, 101})
  void oneIdFromManyThreadsHasOneVerdict(int amount) {
    List<Headroom> nodes = List.of(headroom, anotherNode());

    List<Outcome> outcomes = Race.of(30, i -> nodes.get(i % 2).deduct("order", DAILY.line(amount)));

    List<Outcome> firsts = outcomes.stream().filter(outcome -> !outcome.replayed()).toList();
    assertThat(firsts).singleElement().returns(amount <= 100, Outcome::isApplied);
    outcomes.stream().filter(Outcome::replayed).forEach(o -> assertReplays(firsts.get(0), o));
    assertUsed(DAILY, amount <= 100 ? amount : 0);
  }

  @Test
  void confirmAgainstADeductionThatFindsTheHoldExpired() {
    List<Line> lines = holdOneOfEach();
    Headroom ahead = nodeAheadBy(TTL);

    List<Duel> duels =
        duels(i -> headroom.confirm("cart-" + i), i -> ahead.deduct("order-" + i, lines.get(i)));

    for (Duel duel : duels) {
      assertThat(duel.reasons()).isIn(won(Reason.INSUFFICIENT), lost(Reason.EXPIRED));
      assertUsed(lines.get(duel.round).counter(), 1);
    }
  }

  @Test
  void confirmAgainstASweeperWhoseClockIsAhead() {
    List<Line> lines = holdOneOfEach();
    Maintenance ahead = nodeAheadBy(TTL).maintenance();
    AtomicInteger swept = new AtomicInteger();

    List<Boolean> confirmed =
        Race.of(
            ROUNDS + 1,
            i -> {
              if (i == ROUNDS) {
                swept.set(ahead.sweep());
                return false;
              }
              return headroom.confirm("cart-" + i).isApplied();
            });

    assertThat(Collections.frequency(confirmed, true) + swept.get()).isEqualTo(ROUNDS);
    for (int i = 0; i < ROUNDS; i++) {
      assertUsed(lines.get(i).counter(), confirmed.get(i) ? 1 : 0);
      assertState("cart-" + i, confirmed.get(i) ? RequestState.CONFIRMED : RequestState.EXPIRED);
    }
  }

  @Test
  void anExpiryStandsOnANodeWhoseClockIsBehind() {
    applied(headroom.reserve("cart", TTL, DAILY.line(100)));
    applied(nodeAheadBy(TTL).deduct("order", DAILY.line(100)));

    rejected(Reason.EXPIRED, headroom.confirm("cart"));

    assertUsed(DAILY, 100);
  }

  @Test
  void confirmAgainstRelease() {
    List<Line> lines = holdOneOfEach();
    Headroom ahead = nodeAheadBy(TTL.dividedBy(2));

    for (Duel duel : duels(i -> headroom.confirm("cart-" + i), i -> ahead.release("cart-" + i))) {
      assertThat(duel.reasons()).isIn(won(Reason.ALREADY_CONFIRMED), lost(Reason.RELEASED));
      assertUsed(lines.get(duel.round).counter(), duel.first.isApplied() ? 1 : 0);
    }
  }

  @Test
  void twoCancelsGiveBackOnce() {
    Race.of(ROUNDS + 1, i -> applied(headroom.deduct("order-" + i, DAILY.line(5))));
    Headroom tomorrow = nodeAheadBy(Duration.ofDays(1));

    for (Duel duel :
        duels(i -> headroom.cancel("order-" + i), i -> tomorrow.cancel("order-" + i))) {
      assertThat(duel.reasons()).containsOnlyNulls();
      assertThat(duel.first.replayed()).isNotEqualTo(duel.second.replayed());
    }
    assertUsed(DAILY, 5);
  }

  @Test
  void refundsThatTogetherExceedTheOriginal() {
    applied(headroom.deduct("order", DAILY.line(50)));
    applied(headroom.deduct("other", DAILY.line(50)));
    List<Headroom> nodes = List.of(headroom, nodeAheadBy(Duration.ofDays(1)));

    List<Outcome> outcomes =
        Race.of(20, i -> nodes.get(i % 2).refund("refund-" + i, "order", DAILY.line(7)));

    assertWinners(7, Reason.EXCEEDS_ORIGINAL, outcomes);
    assertUsed(DAILY, 51);
  }

  @Test
  void aRequestAgainstItsOwnCancelLeavesNothingTaken() {
    Headroom other = anotherNode();

    List<Duel> duels =
        duels(i -> headroom.deduct("order-" + i, DAILY.line(1)), i -> other.cancel("order-" + i));

    for (Duel duel : duels) {
      assertThat(reasonOf(duel.first)).isIn(null, Reason.CANCELLED);
      assertThat(applied(duel.second).movements()).hasSize(duel.first.isApplied() ? 1 : 0);
    }
    assertUsed(DAILY, 0);
  }

  private record Duel(int round, Outcome first, Outcome second) {
    List<Reason> reasons() {
      return Arrays.asList(reasonOf(first), reasonOf(second));
    }
  }

  /** The reasons of a duel that the first side won. */
  private static List<Reason> won(Reason ofSecond) {
    return Arrays.asList(null, ofSecond);
  }

  private static List<Reason> lost(Reason ofFirst) {
    return Arrays.asList(ofFirst, null);
  }

  /** Races two calls, once in each round. */
  private static List<Duel> duels(IntFunction<Outcome> first, IntFunction<Outcome> second) {
    List<Duel> duels = new ArrayList<>();
    for (int i = 0; i < ROUNDS; i++) {
      int round = i;
      // The last thread at the barrier has a head start, so the sides take turns at it.
      int firstSide = round % 2;
      List<Outcome> both = Race.of(2, side -> (side == firstSide ? first : second).apply(round));
      duels.add(new Duel(round, both.get(firstSide), both.get(1 - firstSide)));
    }
    return duels;
  }

  private List<Line> holdOneOfEach() {
    List<Line> lines = items(ROUNDS, 1);
    applied(headroom.restock("delivery", lines));
    Race.of(ROUNDS, i -> applied(headroom.reserve("cart-" + i, TTL, lines.get(i))));
    return lines;
  }

  private Headroom nodeAheadBy(Duration skew) {
    return start(settings -> settings.clock(Clock.offset(clock, skew))).view();
  }

  private static void assertWinners(int winners, Reason ofTheRest, List<Outcome> outcomes) {
    assertThat(outcomes)
        .noneMatch(Outcome::replayed)
        .filteredOn(Outcome::isApplied)
        .hasSize(winners);
    assertThat(outcomes).extracting(Topic::reasonOf).containsOnly(null, ofTheRest);
  }
}
