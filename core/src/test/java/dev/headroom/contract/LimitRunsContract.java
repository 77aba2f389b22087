package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How often and where a limit function runs for calls on their own, and who waits for it. */
abstract class LimitRunsContract extends Topic {

  private final AtomicInteger runs = new AtomicInteger();
  private final CompletableFuture<Void> reached = new CompletableFuture<>();
  private final CompletableFuture<Integer> lateAnswer = new CompletableFuture<>();

  LimitRunsContract(Way way) {
    super(way);
  }

  @AfterEach
  void endTheRunThatHangs() {
    lateAnswer.complete(0);
  }

  @Test
  void oneAnswerServesWritesAndReadsUntilItIsTooOld() {
    Counter shop =
        SPEND
            .of(c -> 10 * runs.incrementAndGet())
            .refreshedEvery(Duration.ofHours(1))
            .counter("m-1");
    applied(headroom.deduct("a", shop.line(1)));

    clock.advance(Duration.ofMinutes(59));
    applied(headroom.deduct("b", shop.line(1)));
    assertAvailable(shop, 8);
    clock.advance(STALE);
    assertAvailable(shop, 18);
    applied(headroom.deduct("c", shop.line(18)));

    assertThat(runs).hasValue(2);
  }

  @Test
  void callsThatArriveTogetherShareOneRunAtFirstAndAtARefresh() {
    Counter shop =
        SPEND
            .of(
                c -> {
                  runs.incrementAndGet();
                  // Slow enough for the other calls to arrive.
                  return new CompletableFuture<Integer>()
                      .completeOnTimeout(100, 50, TimeUnit.MILLISECONDS)
                      .join();
                })
            .counter("m-1");

    Race.of(8, i -> applied(headroom.deduct("first-" + i, shop.line(1))));
    assertThat(runs).hasValue(1);
    clock.advance(STALE);
    Race.of(8, i -> applied(headroom.deduct("second-" + i, shop.line(1))));
    assertThat(runs).hasValue(2);
  }

  @Test
  void aBlockingCallRunsTheFunctionItselfAtFirstAndARefreshRunsElsewhere() {
    Thread caller = Thread.currentThread();
    Counter shop = SPEND.of(c -> Thread.currentThread().equals(caller) ? 10 : 20).counter("m-1");

    assertThat(applied(headroom.deduct("a", shop.line(1))).movements().get(0).balance().limit())
        .isEqualTo(n(10));
    clock.advance(STALE);
    assertAvailable(shop, 19);
  }

  @Test
  @Timeout(30)
  void anAsyncCallReturnsWhileTheFunctionRuns() {
    Counter shop = SPEND.of(c -> hang()).counter("m-1");

    CompletableFuture<Outcome> order = headroom.async().deduct("order", shop.line(5));

    assertThat(lateAnswer.complete(5)).as("the function had not ended").isTrue();
    applied(order.join());
  }

  @Test
  void aRefreshThatHangsLeavesTheLastAmountAndIsGivenUpAndTriedAgain() throws InterruptedException {
    Counter shop =
        SPEND
            .of(
                c ->
                    switch (runs.incrementAndGet()) {
                      case 1 -> 10;
                      case 2 -> hang();
                      default -> 30;
                    })
            .counter("m-1");
    applied(headroom.deduct("a", shop.line(1)));
    clock.advance(STALE);

    assertThat(applied(headroom.deduct("b", shop.line(1))).movements())
        .containsExactly(new Movement(shop, n(1), n(0), balance(10, 2, MIDNIGHT)));
    assertThat(reached).succeedsWithin(Duration.ofSeconds(5));

    // Giving up takes real time, so the test cannot know which call is the one that tries again.
    while (!lateAnswer.isDone() && headroom.balance(shop).limit().intValue() != 30) {
      clock.advance(STALE);
      Thread.sleep(50);
    }
    assertThat(lateAnswer.complete(1_000)).as("the second run still hung").isTrue();
    assertThat(events.nextLimitFailure()).isNotNull();
    rejected(Reason.INSUFFICIENT, headroom.deduct("c", shop.line(29)));
  }

  /** Ends by itself, so that a caller who waits for it fails its test and does not hang. */
  private int hang() {
    reached.complete(null);
    return lateAnswer.completeOnTimeout(0, 10, TimeUnit.SECONDS).join();
  }
}
