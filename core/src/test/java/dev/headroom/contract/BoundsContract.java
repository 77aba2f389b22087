package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The most lots that a counter has, and the most holds that a reset spares. */
abstract class BoundsContract extends Topic {

  BoundsContract(Way way) {
    super(way);
  }

  @Test
  void aCounterHasUpToAThousandDeadlines() {
    send(1_000, i -> headroom.async().restock("lot " + i, SHOES.line(1), MIDNIGHT.plusSeconds(i)));
    applied(headroom.restock("hats", HATS.line(1), MIDNIGHT.minusSeconds(1)));

    rejected(
        Reason.TOO_MANY,
        headroom.restock(
            "new deadline", List.of(SOCKS.line(1), SHOES.line(1)), MIDNIGHT.minusSeconds(1)));
    rejected(Reason.TOO_MANY, headroom.transfer("move", HATS.line(1), SHOES));
    applied(headroom.restock("known deadline", SHOES.line(1), MIDNIGHT));

    assertOnHand(SOCKS, 0);
    assertThat(headroom.lots(SHOES)).hasSize(1_000);
    applied(headroom.reserve("all", DAY, SHOES.line(1_001)));
    clock.set(MIDNIGHT);
    applied(headroom.release("all"));
    assertOnHand(SHOES, 999);
    applied(headroom.restock("room again", SHOES.line(1), MIDNIGHT.plus(DAY)));
  }

  @Test
  void aResetSparesHoldsUpToAMegabyteOfIds() {
    Counter large = DAILY.withLimit(5_000);
    IntFunction<String> hold = i -> "%0250d".formatted(i);
    applied(headroom.deduct("order", large.line(7)));
    send(4_001, i -> headroom.async().reserve(hold.apply(i), TTL, large.line(1)));

    rejected(Reason.TOO_MANY, headroom.reset("a", large));
    assertUsed(large, 4_008);
    applied(headroom.release(hold.apply(4_000)));
    applied(headroom.reset("b", large));

    assertUsed(large, 4_000);
    applied(headroom.confirm(hold.apply(3_999)));
    applied(headroom.cancel(hold.apply(3_999)));
    assertUsed(large, 3_999);
  }

  private static void send(int calls, IntFunction<CompletableFuture<Outcome>> call) {
    IntStream.range(0, calls).mapToObj(call).toList().forEach(answer -> applied(answer.join()));
  }
}
