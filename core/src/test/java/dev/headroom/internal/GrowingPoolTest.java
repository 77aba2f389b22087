package dev.headroom.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GrowingPoolTest {
  private static final int BLOCKING = 1_000;

  @Test
  void aTaskDoesNotWaitForAllTheBlockedTasksOfAnotherGroup() throws Exception {
    GrowingPool pool = new GrowingPool("test", BLOCKING, null);
    CompletableFuture<Void> unblock = new CompletableFuture<>();
    AtomicInteger started = new AtomicInteger();
    CompletableFuture<Integer> startedBefore = new CompletableFuture<>();
    Runnable blocks =
        () -> {
          started.incrementAndGet();
          unblock.join();
        };

    // No task is taken while the pool's monitor is held, so all are queued before the first runs.
    synchronized (pool) {
      for (int i = 0; i < BLOCKING; i++) {
        if (i == BLOCKING / 2) {
          pool.execute("quiet", () -> startedBefore.complete(started.get()));
        }
        pool.execute("busy", blocks);
      }
    }

    try {
      assertThat(startedBefore.get(30, TimeUnit.SECONDS)).isLessThan(BLOCKING / 2 - 50);
    } finally {
      unblock.complete(null);
      pool.stop(Duration.ofSeconds(30));
    }
    assertThat(started).hasValue(BLOCKING);
  }
}
