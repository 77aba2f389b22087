package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Outcome;
import dev.headroom.Shortfall;
import java.util.List;
import java.util.function.BiFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Draws, transfers, rolling windows and growing holds, from many threads on two instances. */
abstract class StockRaceContract extends Topic {
  private static final int THREADS = 16;

  StockRaceContract(Way way) {
    super(way);
  }

  private List<Headroom> nodes;

  @BeforeEach
  void startASecondNode() {
    nodes = List.of(headroom, anotherNode());
  }

  @Test
  void overlappingDrawsSellEveryUnitOnce() {
    receive(SHOES.line(7), SOCKS.line(7));
    applied(headroom.restock("lot", HATS.line(7), MIDNIGHT));
    List<Draw> draws =
        List.of(Draw.of(2).from(SHOES, SOCKS, HATS), Draw.of(2).from(HATS, SOCKS, SHOES));

    assertThat(appliedOf((node, i) -> node.deduct("order " + i, draws.get(i / 2 % 2))))
        .isEqualTo(10);
    assertThat(headroom.check(draws.get(0)))
        .extracting(Shortfall::available)
        .containsExactlyInAnyOrder(n(0), n(0), n(1));
  }

  @Test
  void oppositeTransfersAllGoThrough() {
    receive(SHOES.line(THREADS), SOCKS.line(2 * THREADS));

    assertThat(
            appliedOf(
                (node, i) ->
                    i % 4 < 2
                        ? node.transfer("move " + i, SHOES.line(1), SOCKS)
                        : node.transfer("move " + i, SOCKS.line(2), SHOES)))
        .isEqualTo(THREADS);
    assertOnHand(SHOES, THREADS + THREADS / 2);
  }

  @Test
  void aRollingLimitAdmitsExactlyItsAmount() {
    assertThat(
            appliedOf(
                (node, i) ->
                    i % 4 < 2
                        ? node.consume(ROLLING.line(1))
                        : node.deduct("call " + i, ROLLING.line(1))))
        .isEqualTo(10);
    clock.advance(HOUR);
    assertUsed(ROLLING, 0);
  }

  @Test
  void everyIncreaseCountsAndCapturesStopAtWhatIsHeld() {
    applied(headroom.reserve("hold", TTL, DAILY.line(1)));

    assertThat(appliedOf((node, i) -> node.increase("more " + i, "hold", DAILY.line(1))))
        .isEqualTo(THREADS);
    assertThat(appliedOf((node, i) -> node.capture("part " + i, "hold", DAILY.line(2))))
        .isEqualTo(THREADS / 2);
    clock.advance(TTL);
    assertUsed(DAILY, THREADS);
  }

  private long appliedOf(BiFunction<Headroom, Integer, Outcome> call) {
    return Race.of(THREADS, i -> call.apply(nodes.get(i % 2), i)).stream()
        .filter(Outcome::isApplied)
        .count();
  }
}
