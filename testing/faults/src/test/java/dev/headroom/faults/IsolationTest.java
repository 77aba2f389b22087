package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Someone else's lock delays only the calls that need its row. */
class IsolationTest {
  private static final int OTHERS_PER_BLOCKED = 10;

  /** Calls at a fixed rate, whatever becomes of the earlier ones. */
  private record Traffic(
      List<CompletableFuture<Answer>> others, List<CompletableFuture<Answer>> blocked) {
    static Traffic offer(ForeignLock shop, int from, int calls, boolean withBlocked) {
      Traffic traffic = new Traffic(new ArrayList<>(), new ArrayList<>());
      Arrivals arrivals = new Arrivals();
      for (int i = 0; i < calls; i++) {
        long due = arrivals.awaitNext();
        int n = from + i;
        traffic.others.add(Answer.of(due, () -> shop.otherCall(n)));
        if (withBlocked && i % OTHERS_PER_BLOCKED == 0) {
          traffic.blocked.add(Answer.of(due, () -> shop.blockedCall(traffic.blocked.size())));
        }
      }
      return traffic;
    }
  }

  @ParameterizedTest
  @EnumSource
  void othersCompleteWhileItIsHeldAndTheBlockedSucceedAfterwards(Held held) throws SQLException {
    try (ForeignLock shop = new ForeignLock(held, Waits.PATIENCE)) {
      shop.lock();
      Traffic traffic = Traffic.offer(shop, 0, 80, true);

      assertThat(await(traffic.others)).allMatch(Answer::succeeded);
      assertThat(traffic.blocked).noneMatch(CompletableFuture::isDone);
      shop.unlock();
      assertThat(await(traffic.blocked)).allMatch(Answer::succeeded);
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
        blocked.add(Answer.of(System.nanoTime(), () -> shop.blockedCall(blocked.size())));
      }

      assertThat(await(blocked))
          .allMatch(Answer::timedOutClearly)
          .allMatch(answer -> answer.latency().compareTo(timeout.plus(Waits.SLACK)) < 0);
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
    int warmUp = 8 * Arrivals.PER_SECOND;
    try (ForeignLock shop = new ForeignLock(held, Waits.DEFAULT_TIMEOUT)) {
      await(Traffic.offer(shop, 0, warmUp, false).others);
      shop.lock();
      Traffic traffic = Traffic.offer(shop, warmUp, 30 * Arrivals.PER_SECOND, true);
      shop.unlock();
      List<Answer> others = await(traffic.others);
      List<Answer> blocked = await(traffic.blocked);

      Latencies millis = Latencies.of(others);
      System.out.printf(
          "%s: %d other calls, p50 %d ms, p99 %d ms, max %d ms; blocked: %d applied, %d timed out%n",
          held,
          others.size(),
          millis.p50(),
          millis.p99(),
          millis.max(),
          blocked.stream().filter(Answer::succeeded).count(),
          blocked.stream().filter(Answer::timedOutClearly).count());
      SoftAssertions softly = new SoftAssertions();
      softly.assertThat(millis.p99()).as("p99 in ms beside %s", held).isLessThan(Latencies.BOUND);
      softly.assertThat(others).allMatch(Answer::succeeded);
      softly
          .assertThat(blocked)
          .allMatch(answer -> answer.succeeded() || answer.timedOutClearly())
          .allMatch(Answer::isInTime);
      return softly;
    }
  }

  private static List<Answer> await(List<CompletableFuture<Answer>> calls) {
    Waits.until("the calls end", () -> calls.stream().allMatch(CompletableFuture::isDone));
    return calls.stream().map(CompletableFuture::join).toList();
  }
}
