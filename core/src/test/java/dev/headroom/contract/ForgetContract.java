package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.CursorExpiredException;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the API shows after a counter or a tenant is erased. */
abstract class ForgetContract extends Topic {
  private static final Counter ANN = SPEND.of(100).counter("ann");
  private static final Counter BOB = SPEND.of(100).counter("bob");

  ForgetContract(Way way) {
    super(way);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConfirmNoLongerNamesTheCounter(boolean published) {
    applied(headroom.reserve("cart", TTL, List.of(ANN.line(1), BOB.line(1))));
    applied(headroom.confirm("cart"));
    assertThat(published ? headroom.changes("", 9) : List.of(1, 2)).hasSize(2);

    headroom.forget(ANN);

    assertThat(headroom.changes("", 9))
        .map(Change::counters)
        .containsExactly(List.of(BOB), List.of(BOB));
  }

  @Test
  void aCounterGoesInEveryWindowAndOthersKeepTheirs() {
    Counter neighbour = SPEND.of(100).counter("m-1-b");
    receive(SHOES.line(9));
    Headroom noted = headroom.note("Kim");
    applied(noted.deduct("order", List.of(SHOES.line(2), DAILY.line(30), neighbour.line(1))));
    assertThat(headroom.changes("", 9)).hasSize(2);
    clock.advance(DAY);
    applied(noted.reserve("cart", TTL, List.of(SHOES.line(3), DAILY.line(40))));
    rejected(Reason.INSUFFICIENT, noted.deduct("refused", DAILY.line(999)));

    assertThat(headroom.forget(DAILY)).isPositive();

    assertThat(headroom.forget(DAILY)).isZero();
    assertThat(headroom.balance(DAILY, START).used()).isZero();
    assertUsed(DAILY, 0);
    assertThat(headroom.openHolds(DAILY, "", 9)).isEmpty();
    assertThat(headroom.rejections(DAILY, "", 9)).isEmpty();
    assertThat(headroom.balance(neighbour, START).used()).isEqualTo(n(1));
    assertThat(headroom.history(SHOES, 0, 9)).hasSize(3).allMatch(entry -> entry.note().isEmpty());
    assertThat(headroom.changes("", 9))
        .hasSize(3)
        .allMatch(change -> change.note().isEmpty())
        .flatMap(Change::movements)
        .map(Movement::counter)
        .doesNotContain(DAILY);
    assertThat(
            headroom
                .deduct("order", List.of(SHOES.line(2), DAILY.line(30), neighbour.line(1)))
                .replayed())
        .isTrue();
    assertThat(headroom.deduct("refused", DAILY.line(999)))
        .isEqualTo(new Outcome.Rejected(Reason.INSUFFICIENT, List.of(), true));
    assertUsed(SHOES, 5);
    applied(headroom.confirm("cart"));
    applied(headroom.cancel("order"));
    assertUsed(SHOES, 3);
    applied(headroom.deduct("anew", DAILY.line(100)));
  }

  @Test
  void aReaderOfAnErasedHistoryCanResumeBeforeItGrowsAgain() {
    receive(SHOES.line(1));
    long cursor = headroom.history(SHOES, 0, 9).get(0).cursor();
    headroom.forget(SHOES);

    CursorExpiredException gap =
        catchThrowableOfType(
            CursorExpiredException.class, () -> headroom.history(SHOES, cursor, 9));
    long resumed = Long.parseLong(gap.resumeAfter());

    assertThat(headroom.history(SHOES, resumed, 9)).isEmpty();
    receive(SHOES.line(2));
    assertThat(headroom.history(SHOES, resumed, 9)).hasSize(1);
  }

  @Test
  void anIdStillTellsItsRepeatFromAnotherRequest() {
    receive(SHOES.line(9));
    applied(headroom.deduct("order", List.of(SHOES.line(1), ANN.line(1))));
    applied(headroom.deduct("only hers", ANN.line(1)));
    applied(headroom.deduct("both", List.of(ANN.line(1), BOB.line(2))));
    headroom.forget(ANN);
    headroom.forget(BOB);
    clock.set(MIDNIGHT);

    assertRepeat(headroom.deduct("order", List.of(ANN.line(1), SHOES.line(1))));
    assertRepeat(headroom.deduct("only hers", ANN.line(1)));
    assertRepeat(headroom.deduct("both", List.of(ANN.line(1), BOB.line(2))));
    for (List<Line> other :
        List.of(
            List.of(SHOES.line(7)),
            List.of(SHOES.line(1)),
            List.of(SHOES.line(7), ANN.line(1)),
            List.of(SHOES.line(1), ANN.line(2)),
            List.of(SHOES.line(1), SOCKS.line(1)),
            List.of(SHOES.line(1), ANN.line(1), SOCKS.line(1)),
            List.of(ANN.line(3)))) {
      for (String id : List.of("order", "only hers", "both")) {
        assertConflicts(() -> headroom.deduct(id, other));
      }
    }
    assertUsed(SHOES, 1);
  }

  @Test
  void drawsRoutesAndDeadlinesMustStillMatch() {
    Counter hers = Stock.named("points").counter("ann");
    List<Line> both = List.of(SHOES.line(5), hers.line(5));
    applied(headroom.restock("lot", both, MIDNIGHT));
    applied(headroom.deduct("draw", Draw.of(2).from(hers, SHOES)));
    applied(headroom.transfer("move", SHOES.line(1), hers));
    headroom.forget(hers);

    assertRepeat(headroom.restock("lot", both, MIDNIGHT));
    assertRepeat(headroom.deduct("draw", Draw.of(2).from(hers, SHOES)));
    assertRepeat(headroom.transfer("move", SHOES.line(1), hers));
    assertConflicts(() -> headroom.restock("lot", both));
    assertConflicts(() -> headroom.deduct("draw", Draw.of(3).from(hers, SHOES)));
    assertConflicts(() -> headroom.deduct("draw", Draw.of(2).from(SHOES, hers)));
    assertConflicts(() -> headroom.transfer("move", SHOES.line(1), SOCKS));
  }

  @Test
  void stepsStillTellTheirRepeatsFromOthers() {
    receive(SHOES.line(9));
    List<Line> held = List.of(SHOES.line(2), ANN.line(2));
    List<Line> part = List.of(SHOES.line(1), ANN.line(1));
    List<Line> other = List.of(SHOES.line(1), ANN.line(2));
    applied(headroom.reserve("confirmed", TTL, held));
    applied(headroom.confirm("confirmed", part));
    applied(headroom.refund("back", "confirmed", part));
    applied(headroom.reserve("settled", TTL, SHOES.line(2)));
    applied(headroom.increase("more", "settled", ANN.line(2)));
    applied(headroom.settle("settled", part));
    headroom.forget(ANN);

    assertRepeat(headroom.confirm("confirmed", part));
    assertRepeat(headroom.refund("back", "confirmed", part));
    assertRepeat(headroom.reserve("settled", TTL, SHOES.line(2)));
    assertRepeat(headroom.settle("settled", part));
    assertConflicts(() -> headroom.confirm("confirmed", other));
    assertConflicts(() -> headroom.refund("back", "confirmed", other));
    assertConflicts(() -> headroom.reserve("settled", TTL, held));
    assertConflicts(() -> headroom.settle("settled", other));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theSameNoteOfOthersStays(boolean inOneCommit) {
    Gate gate = new Gate();
    Headroom node = start(settings -> settings.maxTransactions(1).listener(gate)).view();
    Counter everyone = SPEND.of(100).counter("everyone");
    if (inOneCommit) {
      gate.stall(node);
    } else {
      gate.open();
    }
    List<CompletableFuture<Outcome>> calls = new ArrayList<>();
    for (List<Line> lines :
        List.of(
            List.of(ANN.line(1)),
            List.of(BOB.line(1)),
            List.of(ANN.line(2), everyone.line(2)),
            List.of(BOB.line(3), everyone.line(3)),
            List.of(everyone.line(4)))) {
      CompletableFuture<Outcome> call = node.note("GET /search").async().consume(lines);
      calls.add(inOneCommit ? call : CompletableFuture.completedFuture(call.join()));
    }
    gate.open();
    calls.forEach(call -> applied(call.join()));
    assertThat(headroom.changes("", 9)).hasSize(5);

    headroom.forget(ANN);

    assertThat(headroom.history(BOB, START, 0, 9))
        .extracting(entry -> entry.note().isPresent())
        .containsExactly(true, true);
    assertThat(headroom.history(everyone, START, 0, 9))
        .extracting(entry -> entry.note().isPresent())
        .containsExactly(false, true, true);
    assertThat(headroom.changes("", 9))
        .filteredOn(change -> change.note().isPresent())
        .extracting(change -> change.movements().get(0).usedChange())
        .containsExactlyInAnyOrder(n(1), n(3), n(4));
  }

  private static void assertRepeat(Outcome outcome) {
    assertThat(outcome).returns(true, Outcome::isApplied).returns(true, Outcome::replayed);
  }

  @Test
  void aLongHistoryGoesInChunks() {
    applied(headroom.restock("many", items(3, 9)));
    Limit byMinute = Limit.named("calls").per(Window.minute(SEOUL)).of(9);
    Counter user = byMinute.counter("u");
    applied(
        headroom.reserve(
            "wide",
            HOUR,
            IntStream.range(0, 1_200)
                .mapToObj(i -> user.at(START.plusSeconds(60L * i)).line(1))
                .toList()));

    assertThat(headroom.forget(List.of(user, WAREHOUSE.counter("sku-1")))).isGreaterThan(2_400);

    assertThat(headroom.maintenance().reconcile().checked()).isEqualTo(2);
  }

  @Test
  void aTransferWithOneEndForgottenCannotMakeStock() {
    receive(SHOES.line(5));
    applied(headroom.transfer("move", SHOES.line(2), SOCKS));
    headroom.forget(SOCKS);

    rejected(Reason.NOT_REVERSIBLE, headroom.cancel("move"));
    assertAvailable(SHOES, 3);
  }

  @Test
  void aTenantGoesWithItsIds() {
    Headroom gone = headroom.tenant("gone");
    for (Headroom tenant : List.of(gone, headroom.tenant("gone2"))) {
      applied(tenant.restock("delivery", SHOES.line(5)));
      assertThat(tenant.changes("", 9)).hasSize(1);
      applied(tenant.reserve("cart", TTL, SHOES.line(1)));
    }

    assertThat(headroom.maintenance().forgetTenant("gone")).isPositive();

    assertThat(headroom.maintenance().forgetTenant("gone")).isZero();
    assertThat(gone.request("delivery")).isEmpty();
    assertThat(gone.changes("", 9)).isEmpty();
    assertThat(gone.balance(SHOES)).isEqualTo(balance(0, 0));
    assertThat(headroom.tenant("gone2").changes("", 9)).hasSize(2);
    assertThat(headroom.tenant("gone2").balance(SHOES)).isEqualTo(balance(5, 1));
  }

  @Test
  void aBucketAndALongWindowStartAfresh() {
    Counter bucket =
        Limit.named("api").of(9).refilling(1, Window.month(SEOUL)).startingWith(4).counter("ann");
    Counter quarter = Limit.named("spend").per(Window.month(SEOUL).times(3)).of(9).counter("ann");
    applied(headroom.deduct("order", List.of(bucket.line(4), quarter.line(9), ANN.line(1))));

    assertThat(headroom.forget(List.of(bucket, quarter))).isPositive();

    assertAvailable(bucket, 4);
    assertAvailable(quarter, 9);
    assertThat(headroom.request("order").orElseThrow().lines()).containsExactly(ANN.line(1));
  }
}
