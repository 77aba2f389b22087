package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.faults.ForeignLock.Held;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Someone else's lock delays only the calls that need its row. */
class IsolationTest {
  private static final int OTHERS_PER_SECOND = 100;
  private static final int OTHERS_PER_BLOCKED = 10;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  /** How a call ended, and how long after it was due to be made. */
  private record Answer(Outcome outcome, Throwable failure, Duration latency) {
    boolean isApplied() {
      return outcome != null && outcome.isApplied();
    }

    boolean timedOutClearly() {
      return failure instanceof NotAppliedException && failure.getMessage().startsWith("Timed out");
    }
  }

  /** Calls at a fixed rate, whatever becomes of the earlier ones. */
  private record Traffic(
      List<CompletableFuture<Answer>> others, List<CompletableFuture<Answer>> blocked) {
    static Traffic offer(ForeignLock shop, int from, int calls, boolean withBlocked) {
      Traffic traffic = new Traffic(new ArrayList<>(), new ArrayList<>());
      long started = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        long due = started + Duration.ofSeconds(i).toNanos() / OTHERS_PER_SECOND;
        int n = from + i;
        Waits.pauseUntil(due);
        traffic.others.add(timed(due, () -> shop.otherCall(n)));
        if (withBlocked && i % OTHERS_PER_BLOCKED == 0) {
          traffic.blocked.add(timed(due, () -> shop.blockedCall(traffic.blocked.size())));
        }
      }
      return traffic;
    }

    private static CompletableFuture<Answer> timed(
        long due, Supplier<CompletableFuture<Outcome>> call) {
      return call.get()
          .handle((outcome, failure) -> new Answer(outcome, failure, Waits.since(due)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void othersCompleteWhileItIsHeldAndTheBlockedSucceedAfterwards(Held held) throws SQLException {
    try (ForeignLock shop = new ForeignLock(held, Waits.PATIENCE)) {
      shop.lock();
      Traffic traffic = Traffic.offer(shop, 0, 80, true);

      assertThat(await(traffic.others)).allMatch(Answer::isApplied);
      assertThat(traffic.blocked).noneMatch(CompletableFuture::isDone);
      shop.unlock();
      assertThat(await(traffic.blocked)).allMatch(Answer::isApplied);
      assertThat(shop.headroom.maintenance().reconcile().isClean()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theBlockedTimeOutClearlyAndLeaveNothing(Held held) throws SQLException {
    Duration timeout = Duration.ofMillis(500);
    try (ForeignLock shop = new ForeignLock(held, timeout)) {
      shop.lock();
      List<CompletableFuture<Answer>> blocked = new ArrayList<>();
      for (int n = 0; n < 4; n++) {
        blocked.add(Traffic.timed(System.nanoTime(), () -> shop.blockedCall(blocked.size())));
      }

      assertThat(await(blocked))
          .allMatch(Answer::timedOutClearly)
          .allMatch(answer -> answer.latency.compareTo(timeout.plus(Waits.SLACK)) < 0);
      shop.unlock();
      // Their transaction may still be waiting for the lock; it must not commit once it has it.
      Waits.pause(Duration.ofMillis(300));
      for (int n = 0; n < 4; n++) {
        assertThat(shop.headroom.request("blocked-" + n)).isEmpty();
      }
      assertThat(shop.headroom.request("locked-id").isPresent())
          .isEqualTo(held == Held.EXISTING_ID);
    }
  }

  @Test
  @Tag("isolation")
  void othersKeepAP99Under250MsWhileItIsHeldFor30Seconds()
      throws InterruptedException, ExecutionException {
    List<Callable<SoftAssertions>> cases = new ArrayList<>();
    for (Held held : Held.values()) {
      cases.add(() -> holdFor30Seconds(held));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    SoftAssertions all = new SoftAssertions();
    for (Future<SoftAssertions> result : threads.invokeAll(cases)) {
      all.assertAlso(result.get());
    }
    threads.shutdown();
    all.assertAll();
  }

  private static SoftAssertions holdFor30Seconds(Held held) throws SQLException {
    int warmUp = 8 * OTHERS_PER_SECOND;
    try (ForeignLock shop = new ForeignLock(held, DEFAULT_TIMEOUT)) {
      await(Traffic.offer(shop, 0, warmUp, false).others);
      shop.lock();
      Traffic traffic = Traffic.offer(shop, warmUp, 30 * OTHERS_PER_SECOND, true);
      shop.unlock();
      List<Answer> others = await(traffic.others);
      List<Answer> blocked = await(traffic.blocked);

      List<Long> millis = others.stream().map(a -> a.latency.toMillis()).sorted().toList();
      long p99 = millis.get(millis.size() * 99 / 100);
      System.out.printf(
          "%s: %d other calls, p50 %d ms, p99 %d ms, max %d ms; blocked: %d applied, %d timed out%n",
          held,
          millis.size(),
          millis.get(millis.size() / 2),
          p99,
          millis.get(millis.size() - 1),
          blocked.stream().filter(Answer::isApplied).count(),
          blocked.stream().filter(Answer::timedOutClearly).count());
      SoftAssertions softly = new SoftAssertions();
      softly.assertThat(p99).as("p99 in ms beside %s", held).isLessThan(250);
      softly.assertThat(others).allMatch(Answer::isApplied);
      softly
          .assertThat(blocked)
          .allMatch(answer -> answer.isApplied() || answer.timedOutClearly())
          .allMatch(answer -> answer.latency.compareTo(DEFAULT_TIMEOUT.plusSeconds(1)) < 0);
      return softly;
    }
  }

  private static List<Answer> await(List<CompletableFuture<Answer>> calls) {
    Waits.until("the calls end", () -> calls.stream().allMatch(CompletableFuture::isDone));
    return calls.stream().map(CompletableFuture::join).toList();
  }
}
