package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.HeadroomListener;
import dev.headroom.Limit;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Overload of a server so slow that calls reach their deadline before the queue is full. */
class SlowServerTest {
  private static final Counter COUNTER = Limit.named("limit").of(1_000_000).counter("key");
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final int PER_SECOND = 400;

  @Test
  void callsThatRunOutOfTimeDoNotKeepTheRestFromCommitting() {
    String url = Server.newDatabase();
    AtomicInteger attempts = new AtomicInteger();
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onAttempt(int batchSize) {
            attempts.incrementAndGet();
          }
        };
    try (FaultyProxy proxy = new FaultyProxy(url);
        JdbiHeadroom direct = JdbiHeadroom.builder(url).installSchema().build();
        JdbiHeadroom headroom =
            JdbiHeadroom.builder(proxy.url())
                .timeout(TIMEOUT)
                .maxBatchSize(20)
                .sweeper(false)
                .listener(listener)
                .build()) {
      direct.deduct("first", COUNTER.line(1)).orThrow();
      proxy.slowDown(Duration.ofMillis(60));

      offer(headroom, "filling", TIMEOUT.plusSeconds(1));
      int attemptsBefore = attempts.get();
      long usedBefore = direct.balance(COUNTER).used().longValueExact();
      offer(headroom, "standing", TIMEOUT.multipliedBy(2));
      long applied = direct.balance(COUNTER).used().longValueExact() - usedBefore;

      // Full batches would apply 20 each, and spoilt ones none.
      assertThat(applied).isGreaterThan(4L * (attempts.get() - attemptsBefore));
    }
  }

  private static void offer(JdbiHeadroom headroom, String name, Duration time) {
    long started = System.nanoTime();
    for (int i = 0; i < time.toSeconds() * PER_SECOND; i++) {
      Waits.pauseUntil(started + Duration.ofSeconds(i).toNanos() / PER_SECOND);
      // The counter shows what was applied.
      var unused = headroom.async().deduct(name + "-" + i, COUNTER.line(1));
    }
  }
}
