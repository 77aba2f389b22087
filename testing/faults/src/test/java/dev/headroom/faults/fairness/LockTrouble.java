package dev.headroom.faults.fairness;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.faults.Shop;
import dev.headroom.faults.Waits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.function.BiFunction;

/** Trouble from the locks of an open transaction. */
final class LockTrouble {
  private static final Stock STOCK = Stock.named("contested");
  private static final Line ITEM = STOCK.counter("item").line(1);
  private static final int LOCKED_COUNTERS = 200;
  private static final int HELD_IDS = 10;

  private LockTrouble() {}

  /** More calls than the queue takes wait for one item, until they time out. */
  static void floodOnOneItem(Stage stage) {
    fill(stage.stranger.headroom, ITEM);
    stage.startOthers();
    stage.stranger.locking().deduct("foreign", ITEM).orThrow();
    for (int n = 0; n < 25_000; n++) {
      String id = "flood-" + n;
      stage.trouble(() -> stage.headroom.async().deduct(id, ITEM));
    }
  }

  static void manyCounters(Stage stage) throws SQLException {
    waitersTrickleIn(stage, (headroom, n) -> headroom);
  }

  static void manyTenants(Stage stage) throws SQLException {
    waitersTrickleIn(stage, (headroom, n) -> headroom.tenant("locked-" + n));
  }

  /** Each waiter comes alone, so each finds its counter locked in a batch of its own. */
  private static void waitersTrickleIn(Stage stage, BiFunction<Headroom, Integer, Headroom> view)
      throws SQLException {
    for (int n = 0; n < LOCKED_COUNTERS; n++) {
      fill(view.apply(stage.stranger.headroom, n), item(n));
    }
    for (int n = 0; n < LOCKED_COUNTERS; n++) {
      view.apply(stage.stranger.locking(), n).deduct("foreign-" + n, item(n)).orThrow();
    }
    stage.startOthers();
    Random random = new Random(1);
    for (int i = 0; i < LOCKED_COUNTERS; i++) {
      int n = i;
      stage.trouble(() -> view.apply(stage.headroom, n).async().deduct("waiter-" + n, item(n)));
      Waits.pause(Duration.ofMillis(random.nextInt(25, 56)));
    }
    // The first waiters time out, and the rest are applied.
    Waits.pause(Duration.ofMillis(2_500));
    stage.stranger.unlock();
  }

  /** Each second, a call names another held id, new or existing, and a counter of the others. */
  static void heldIds(Stage stage) throws SQLException {
    fill(stage.stranger.headroom, ITEM);
    for (int n = 0; n < HELD_IDS; n += 2) {
      stage.stranger.headroom.reserve("held-" + n, Shop.TTL, ITEM).orThrow();
    }
    for (int n = 0; n < HELD_IDS; n++) {
      // Neither of these locks a counter.
      Headroom locking = stage.stranger.locking();
      String id = "held-" + n;
      (n % 2 == 0 ? locking.extend(id, Shop.TTL.multipliedBy(2)) : locking.release(id)).orThrow();
    }
    stage.others.alsoTake(ITEM);
    stage.startOthers();
    for (int n = 0; n < HELD_IDS; n++) {
      String id = "held-" + n;
      stage.trouble(() -> stage.headroom.async().reserve(id, Shop.TTL, ITEM));
      Waits.pause(Duration.ofMillis(1_050));
    }
    stage.stranger.unlock();
  }

  /**
   * This node knows the item from before the hold. The others' ids fall in the gap before both ids.
   */
  static void expiryInAnOpenTransaction(Stage stage) throws SQLException {
    stage.headroom.restock("delivery", ITEM).orThrow();
    stage.stranger.headroom.reserve(Shop.id(999_999), MovableClock.SHORT_TTL, ITEM).orThrow();
    stage.startOthers();
    Headroom joined = stage.headroom.in(stage.stranger.transaction);
    // MySQL frees every lock on a return to a savepoint that came before any other work.
    joined.restock("earlier-work", item(0)).orThrow();
    stage.clock.passShortTtl();
    stage.troubleBlocking(() -> joined.deduct(Shop.id(999_998), ITEM));
    Waits.pause(Duration.ofSeconds(6));
    stage.stranger.unlock();
  }

  private static Line item(int n) {
    return STOCK.counter("item-" + n).line(1);
  }

  private static void fill(Headroom headroom, Line item) {
    headroom.restock("delivery-" + item.counter().key(), item.counter().line(1_000_000)).orThrow();
  }
}
