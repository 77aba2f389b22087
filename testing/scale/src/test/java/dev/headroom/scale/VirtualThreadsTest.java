package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Needs Java 21 or later. */
class VirtualThreadsTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  @Timeout(300)
  void thousandsOfBlockedCallersSellExactlyTheStock() throws Exception {
    // By reflection, because the build is for Java 17.
    ExecutorService threads =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    String url = TestServer.primary().newDatabase();
    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(url).installSchema().timeout(PATIENCE).build()) {
      headroom.restock("delivery", SHOES.line(4_000)).orThrow();
      List<Future<Outcome>> orders = new ArrayList<>();
      for (int i = 0; i < 5_000; i++) {
        String id = "order-" + i;
        boolean joined = i % 25 == 0;
        orders.add(
            threads.submit(
                () -> {
                  Outcome held = headroom.reserve(id, Duration.ofHours(1), SHOES.line(1));
                  if (!held.isApplied()) {
                    return held;
                  }
                  return joined
                      ? headroom.inTransaction((connection, h) -> h.confirm(id).orThrow())
                      : headroom.confirm(id).orThrow();
                }));
      }

      int sold = 0;
      for (Future<Outcome> order : orders) {
        sold += order.get().isApplied() ? 1 : 0;
      }
      assertThat(sold).isEqualTo(4_000);
      assertThat(headroom.level(SHOES).onHand()).isZero();
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    } finally {
      threads.shutdownNow();
    }
  }
}
