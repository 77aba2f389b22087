package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.HeadroomListener;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.OverloadedException;
import dev.headroom.Reason;
import dev.headroom.RequestConflictException;
import dev.headroom.RequestState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Group commit, futures, overload and closing. */
abstract class QueueContract extends Topic {
  QueueContract(Way way) {
    super(way);
  }

  private final Gate gate = new Gate();

  @AfterEach
  void openTheGate() {
    gate.open();
  }

  @Test
  void waitingCallsShareATransactionAndGetTheirVerdictsInArrivalOrder() {
    receive(SHOES.line(5));
    AsyncHeadroom async = stalled(settings -> {}).view().async();
    List<CompletableFuture<Outcome>> futures =
        List.of(
            async.deduct("a", SHOES.line(3)),
            async.deduct("b", SHOES.line(3)),
            async.reserve("c", TTL, SHOES.line(2)),
            async.release("c"),
            async.restock("d", SHOES.line(1)),
            async.deduct("e", SHOES.line(3)),
            async.deduct("f", SHOES.line(1)));

    gate.open();

    assertThat(futures.stream().map(future -> future.join().isApplied()))
        .containsExactly(true, false, true, true, true, true, false);
    assertThat(events.batches()).anyMatch(size -> size > 1);
    assertThat(headroom.balance(SHOES)).isEqualTo(balance(6, 6));
  }

  @Test
  void aDeductionGetsTheRoomOfADueHoldThatALaterCallOfItsBatchNames() {
    receive(SHOES.line(1));
    applied(headroom.reserve("cart", TTL, SHOES.line(1)));
    clock.advance(TTL);
    AsyncHeadroom async = stalled(settings -> {}).view().async();
    CompletableFuture<Outcome> order = async.deduct("order", SHOES.line(1));
    CompletableFuture<Outcome> latePayment = async.confirm("cart");

    gate.open();

    applied(order.join());
    rejected(Reason.EXPIRED, latePayment.join());
  }

  @Test
  void aHoldThatAFasterClockHasExpiredIsTakenAgainOnlyOnceInABatch() {
    receive(SHOES.line(5));
    applied(headroom.reserve("cart", TTL, SHOES.line(2)));
    clock.advance(TTL);
    headroom.maintenance().sweep();
    AsyncHeadroom behind =
        stalled(settings -> settings.clock(new MutableClock(START))).view().async();
    List<CompletableFuture<Outcome>> steps =
        List.of(
            behind.allocate("cart"),
            behind.writeOff("broken", SHOES.line(4)),
            behind.settle("cart", SHOES.line(3)));

    gate.open();

    steps.forEach(step -> applied(step.join()));
    assertUsed(SHOES, 3);
  }

  @Test
  void aBadRequestFailsNoOtherInItsBatch() {
    applied(headroom.reserve("cart", TTL, DAILY.line(1)));
    AsyncHeadroom async = stalled(settings -> {}).view().async();
    CompletableFuture<Outcome> before = async.deduct("a", DAILY.line(1));
    CompletableFuture<Outcome> conflict = async.deduct("cart", DAILY.line(1));
    CompletableFuture<Outcome> misuse = async.settle("cart", SHOES.line(1));
    CompletableFuture<Outcome> after = async.deduct("b", DAILY.line(1));

    gate.open();

    applied(before.join());
    applied(after.join());
    assertThatThrownBy(conflict::join).hasCauseInstanceOf(RequestConflictException.class);
    assertThatThrownBy(misuse::join).hasCauseInstanceOf(IllegalArgumentException.class);
    assertUsed(DAILY, 3);
  }

  @Test
  void aBatchStaysWithinItsBoundAndHistoryPagesThroughIt() {
    AsyncHeadroom async = stalled(settings -> settings.maxBatchSize(8)).view().async();
    List<String> ids = IntStream.range(0, 30).mapToObj(i -> "order-" + i).toList();
    List<CompletableFuture<Outcome>> futures =
        ids.stream().map(id -> async.deduct(id, DAILY.line(1))).toList();
    gate.open();
    futures.forEach(future -> applied(future.join()));

    List<HistoryEntry> history = new ArrayList<>(headroom.history(DAILY, START, 0, 3));
    for (int page = 1; page < 11; page++) {
      history.addAll(headroom.history(DAILY, START, history.get(history.size() - 1).cursor(), 3));
    }

    assertThat(Collections.max(events.batches())).isEqualTo(8);
    assertThat(history).extracting(HistoryEntry::requestId).isEqualTo(ids);
    assertThat(history).extracting(HistoryEntry::cursor).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void theDefaultQueueTakes10000CallsAndThenRefusesAtOnce() {
    receive(SHOES.line(1_000_000));
    Headroom busy = stalled(settings -> {}).view();
    List<CompletableFuture<Outcome>> accepted = new ArrayList<>();
    CompletableFuture<Outcome> next = busy.async().deduct("order-0", SHOES.line(1));
    while (!next.isDone() && accepted.size() < 1_000_000) {
      accepted.add(next);
      next = busy.async().deduct("order-" + accepted.size(), SHOES.line(1));
    }

    assertThat(accepted.size()).isBetween(10_000, 999_999);
    assertThatThrownBy(next::join).hasCauseInstanceOf(OverloadedException.class);
    assertThatThrownBy(() -> busy.deduct("blocking", SHOES.line(1)))
        .isInstanceOf(OverloadedException.class)
        .isInstanceOf(NotAppliedException.class);

    gate.open();

    assertThat(accepted).allMatch(future -> future.join().isApplied());
    assertUsed(SHOES, accepted.size());
    applied(busy.deduct("blocking", SHOES.line(1)));
  }

  @Test
  void aCallThatRunsOutOfTimeInTheQueueIsNotApplied() {
    Headroom busy = stalled(settings -> settings.timeout(Duration.ofMillis(500))).view();

    assertThatThrownBy(() -> busy.deduct("order", DAILY.line(1)))
        .isInstanceOf(NotAppliedException.class);

    gate.open();
    applied(headroom.deduct("order", DAILY.line(1)));
  }

  @Test
  void aCancelledFutureIsNeverApplied() {
    AsyncHeadroom async = stalled(settings -> {}).view().async();
    CompletableFuture<Outcome> withdrawn = async.deduct("a", DAILY.line(1));
    CompletableFuture<Outcome> kept = async.deduct("b", DAILY.line(2));

    assertThat(withdrawn.cancel(true)).isTrue();
    gate.open();

    applied(kept.join());
    assertThat(headroom.request("a")).isEmpty();
    assertUsed(DAILY, 2);
  }

  @Test
  void aVerdictIsVisibleElsewhereAndItsCallbackMayCallAgain() {
    Headroom busy = stalled(settings -> {}).view();
    CompletableFuture<Outcome> confirmed =
        busy.async()
            .reserve("cart", TTL, DAILY.line(1))
            .thenApply(
                reserved -> {
                  assertState("cart", RequestState.HELD);
                  return busy.confirm("cart");
                });

    gate.open();

    applied(confirmed.join());
  }

  @Test
  void aListenerThatThrowsChangesNoOutcome() {
    HeadroomListener broken =
        new HeadroomListener() {
          @Override
          public void onOutcome(Operation operation, Outcome outcome, long nanos) {
            throw new IllegalStateException("a listener that fails on purpose");
          }
        };

    applied(start(settings -> settings.listener(broken)).view().deduct("order", DAILY.line(1)));

    assertUsed(DAILY, 1);
  }

  @Test
  void closeAnswersWhatWasAcceptedAndLeavesNoThread() throws Exception {
    Set<Thread> earlier = Thread.getAllStackTraces().keySet();
    Way.Node node = stalled(settings -> settings.sweeper(true).maxBatchSize(10));
    List<CompletableFuture<Outcome>> futures =
        IntStream.range(0, 100)
            .mapToObj(i -> node.view().async().deduct("order-" + i, DAILY.line(1)))
            .toList();
    assertThat(threadsSince(earlier)).isNotEmpty();

    gate.open();
    node.instance().close();

    assertThat(futures).allMatch(future -> future.isDone() && future.join().isApplied());
    for (Thread thread : threadsSince(earlier)) {
      // An executor reports its end just before its last thread has gone.
      thread.join(5_000);
    }
    assertThat(threadsSince(earlier)).isEmpty();
    assertThatThrownBy(() -> node.view().deduct("late", DAILY.line(0)))
        .isInstanceOf(NotAppliedException.class);
    assertThatThrownBy(node.view().async().deduct("late", DAILY.line(0))::join)
        .hasCauseInstanceOf(NotAppliedException.class);
    assertUsed(DAILY, 100);
  }

  @Test
  void aCallDoesNotOvertakeAnEarlierOneThatWaitsBehindALargeRequest() throws InterruptedException {
    List<Line> large = items(5_000, 1);
    applied(headroom.restock("items", large));
    // The gate makes the large request as slow on every machine, although it waits for no lock.
    AsyncHeadroom async = start(settings -> settings.listener(gate)).view().async();
    CompletableFuture<Outcome> reserve = async.reserve("large", TTL, large);
    Thread.sleep(300);

    CompletableFuture<Outcome> restock =
        async.restock("delivery", List.of(large.get(0), HATS.line(1)));
    CompletableFuture<Outcome> deduct = async.deduct("order", HATS.line(1));
    Thread.sleep(100);
    gate.open();

    List.of(reserve, restock, deduct).forEach(future -> applied(future.join()));
  }

  @Test
  void aCallDoesNotOvertakeAnEarlierOneThatWaitsForItsLimitFunction() {
    receive(SHOES.line(1));
    Counter slow =
        SPEND
            .of(
                c ->
                    new CompletableFuture<Integer>()
                        .completeOnTimeout(10, 100, TimeUnit.MILLISECONDS)
                        .join())
            .counter("m-1");

    CompletableFuture<Outcome> cart =
        headroom.async().reserve("cart", TTL, List.of(SHOES.line(1), slow.line(1)));
    CompletableFuture<Outcome> order = headroom.async().deduct("order", SHOES.line(1));
    CompletableFuture<Outcome> payment = headroom.async().confirm("cart");

    applied(cart.join());
    rejected(Reason.INSUFFICIENT, order.join());
    applied(payment.join());
  }

  private static List<Thread> threadsSince(Set<Thread> earlier) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("headroom-") && !earlier.contains(thread))
        .toList();
  }

  /** Starts an instance whose only transaction waits at the gate, so that later calls queue. */
  private Way.Node stalled(Consumer<HeadroomBuilder<?>> changes) {
    Way.Node node = start(changes.andThen(settings -> settings.maxTransactions(1).listener(gate)));
    gate.stall(node.view());
    return node;
  }

  @Test
  void aNoteCanBeAddedToTheAsynchronousView() {
    applied(headroom.async().note("till 3").deduct("order", DAILY.line(1)).join());

    assertThat(headroom.request("order").orElseThrow().note()).contains("till 3");
  }
}
