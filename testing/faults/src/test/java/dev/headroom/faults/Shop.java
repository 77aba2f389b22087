package dev.headroom.faults;

import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.Writes;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The everyday calls that go on beside some trouble. */
public final class Shop {
  public static final Duration TTL = Duration.ofHours(1);
  public static final Limit PER_BUYER = Limit.named("buyer").of(1_000_000);

  private static final int ITEMS = 20;
  private static final Stock SHELF = Stock.named("shelf");

  private Shop() {}

  public static void stock(Headroom headroom) {
    headroom
        .restock(
            "stock",
            IntStream.range(0, ITEMS).mapToObj(i -> item(i).counter().line(1_000_000)).toList())
        .orThrow();
  }

  public static Line item(int n) {
    return SHELF.counter("item-" + n % ITEMS).line(1);
  }

  /** Makes the nth call. Each must be applied, provided that an odd one follows the one before. */
  public static <R> R call(Writes<R> writes, int n) {
    String id = id(n);
    return switch (n % 8) {
      case 0, 4 -> writes.reserve(id, TTL, List.of(item(n), item(n + 3)));
      case 1 -> writes.confirm(id(n - 1));
      case 2 -> writes.deduct(id, List.of(item(n), item(n + 7), PER_BUYER.counter(id).line(1)));
      case 5 -> writes.release(id(n - 1));
      case 7 -> writes.refund(id, id(n - 1), item(n - 1));
      default -> writes.deduct(id, item(n));
    };
  }

  /** The ids ascend, so that a test can tell which gap of an index the next ones will fall in. */
  public static String id(int n) {
    return "other-%06d".formatted(n);
  }
}
