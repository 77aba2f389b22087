package dev.headroom.faults.fairness;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.faults.Shop;
import java.util.List;
import java.util.stream.IntStream;

/** Trouble from a great deal of work that arrives at one moment. */
final class BulkTrouble {
  private static final Stock STOCK = Stock.named("bulk");

  /** Keeps the set-up itself far from the heap's limit. */
  private static final int LINES_IN_FLIGHT = 10_000;

  private BulkTrouble() {}

  static void manyTenants(Stage stage) {
    stage.startOthers();
    Line line = Shop.PER_BUYER.counter("buyer").line(1);
    for (int n = 0; n < 10_000; n++) {
      Headroom tenant = stage.headroom.tenant("tenant-" + n);
      stage.trouble(() -> tenant.async().deduct("first", line));
    }
  }

  static void largeReleases(Stage stage) {
    int holds = 100;
    holdAllStock(stage, holds, 5_000);
    stage.startOthers();
    for (int n = 0; n < holds; n++) {
      String id = "hold-" + n;
      stage.trouble(() -> stage.headroom.async().release(id));
    }
  }

  static void largeDueHolds(Stage stage) {
    holdAllStock(stage, 500, 1_000);
    deductOnceDue(stage, 1);
  }

  /** The deduction needs every one of the holds. */
  static void manyDueHolds(Stage stage) {
    holdAllStock(stage, 100_000, 1);
    deductOnceDue(stage, 100_000);
  }

  private static void deductOnceDue(Stage stage, long amount) {
    stage.startOthers();
    stage.clock.passShortTtl();
    // At 100 a second, hardly any of the others would share the deduction's batch.
    stage.others.burst("before");
    stage.trouble(() -> stage.headroom.async().deduct("taker", lines(1, amount)));
    stage.others.burst("after");
  }

  private static void holdAllStock(Stage stage, int holds, int items) {
    Headroom node = stage.stranger.headroom;
    node.restock("delivery", lines(items, holds)).orThrow();
    List<Line> oneOfEach = lines(items, 1);
    int atOnce = LINES_IN_FLIGHT / items;
    for (int from = 0; from < holds; from += atOnce) {
      IntStream.range(from, Math.min(holds, from + atOnce))
          .mapToObj(n -> node.async().reserve("hold-" + n, MovableClock.SHORT_TTL, oneOfEach))
          .toList()
          .forEach(hold -> hold.join().orThrow());
    }
  }

  private static List<Line> lines(int items, long amount) {
    return IntStream.range(0, items).mapToObj(n -> STOCK.counter("sku-" + n).line(amount)).toList();
  }
}
