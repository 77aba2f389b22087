package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** One id, one effect. */
abstract class ReplayContract extends Topic {
  ReplayContract(Way way) {
    super(way);
  }

  @Test
  void aRepeatGetsTheFirstVerdictOnAnyNodeAndChangesNothing() {
    receive(SHOES.line(10));
    Outcome first = applied(headroom.deduct("order", SHOES.line(3)));
    applied(headroom.deduct("other", SHOES.line(7)));

    assertReplays(first, headroom.deduct("order", SHOES.line(3)));
    assertReplays(first, anotherNode().deduct("order", SHOES.line(3)));
    assertUsed(SHOES, 10);
  }

  @Test
  void everyOperationWithAnIdIsAppliedOnce() {
    StockLevel.Count hats = headroom.level(HATS).counted(7);
    List<Supplier<Outcome>> calls =
        List.of(
            () -> headroom.restock("restock", SHOES.line(10)),
            () -> headroom.recount("recount", hats),
            () -> headroom.setLimit("limit", DAILY, 5),
            () -> headroom.reserve("hold", TTL, SHOES.line(2)),
            () -> headroom.adjust("change", "hold", SHOES.line(6)),
            () -> headroom.confirm("hold", SHOES.line(5)),
            () -> headroom.refund("refund", "hold", SHOES.line(1)));

    List<Outcome.Applied> firsts = calls.stream().map(call -> applied(call.get())).toList();
    for (int i = 0; i < calls.size(); i++) {
      assertReplays(firsts.get(i), calls.get(i).get());
    }

    assertThat(headroom.balances(List.of(SHOES, HATS, DAILY)).values())
        .containsExactly(balance(10, 4), balance(7, 0), balance(5, 0, MIDNIGHT));
  }

  @Test
  void aRejectionStandsAfterARestock() {
    Outcome first = rejected(Reason.INSUFFICIENT, headroom.deduct("order", SHOES.line(1)));
    receive(SHOES.line(5));

    assertReplays(first, headroom.deduct("order", SHOES.line(1)));
    assertUsed(SHOES, 0);
    applied(headroom.deduct("order, second try", SHOES.line(1)));
  }

  @Test
  void verdictsStandAfterMidnightAndAfterYears() {
    Outcome taken = applied(headroom.deduct("a", DAILY.line(80)));
    Outcome refused = rejected(Reason.INSUFFICIENT, headroom.deduct("b", DAILY.line(80)));

    for (Instant later : List.of(MIDNIGHT, START.plus(Duration.ofDays(20_000)))) {
      clock.set(later);
      headroom.maintenance().sweep();
      assertReplays(taken, headroom.deduct("a", DAILY.line(80)));
      assertReplays(refused, headroom.deduct("b", DAILY.line(80)));
      assertUsed(DAILY, 0);
    }
  }

  @Test
  void theOrderScaleAndSplitOfLinesDoNotMatter() {
    receive(SHOES.line(5));
    Outcome first = applied(headroom.deduct("order", List.of(SHOES.line(2), DAILY.line(10))));

    List<Line> same = List.of(DAILY.line(new BigDecimal("10.00")), SHOES.line(1), SHOES.line(1));

    assertReplays(first, headroom.deduct("order", same));
  }

  @Test
  void anotherRequestUnderAUsedIdConflicts() {
    receive(SHOES.line(5), SOCKS.line(5));
    applied(headroom.deduct("order", SHOES.line(2)));
    applied(headroom.deduct("other", SHOES.line(2)));
    applied(headroom.refund("refund", "order", SHOES.line(1)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("refused", SHOES.line(9)));

    assertConflicts(() -> headroom.deduct("order", SHOES.line(1)));
    assertConflicts(() -> headroom.deduct("order", SOCKS.line(2)));
    assertConflicts(() -> headroom.deduct("order", List.of(SHOES.line(2), SOCKS.line(1))));
    assertConflicts(() -> headroom.reserve("order", TTL, SHOES.line(2)));
    assertConflicts(() -> headroom.restock("order", SHOES.line(2)));
    assertConflicts(() -> headroom.deduct("refused", SHOES.line(1)));
    assertConflicts(() -> headroom.refund("refund", "other", SHOES.line(1)));

    assertThat(headroom.balances(List.of(SHOES, SOCKS)).values())
        .containsExactly(balance(5, 3), balance(5, 0));
  }

  @Test
  void aRepeatSaysWhatHasUndoneItsRequest() {
    applied(headroom.reserve("released", TTL, DAILY.line(1)));
    applied(headroom.reserve("expired", TTL, DAILY.line(1)));
    applied(headroom.deduct("cancelled", DAILY.line(1)));
    applied(headroom.release("released"));
    applied(headroom.cancel("cancelled"));
    clock.advance(TTL);

    assertSince(Reason.RELEASED, headroom.reserve("released", TTL, DAILY.line(1)));
    assertSince(Reason.EXPIRED, headroom.reserve("expired", TTL, DAILY.line(1)));
    assertSince(Reason.CANCELLED, headroom.deduct("cancelled", DAILY.line(1)));
    assertUsed(DAILY, 0);
  }
}
