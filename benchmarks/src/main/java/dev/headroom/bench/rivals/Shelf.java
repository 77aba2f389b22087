package dev.headroom.bench.rivals;

import java.util.concurrent.ThreadLocalRandom;

/**
 * The counters that exist before the first request.
 *
 * @param goods what they count
 * @param items how many; they are numbered from 0
 * @param units the limit of each
 * @param checkout whether a request also writes an order, in the same transaction
 * @param pastRequests how often each limit was used over the last day
 */
public record Shelf(Goods goods, int items, long units, boolean checkout, int pastRequests) {
  /** Returns stock that no run can exhaust. */
  public static Shelf ample(int items) {
    return ample(Goods.STOCK, items);
  }

  public static Shelf ample(Goods goods, int items) {
    return new Shelf(goods, items, 1_000_000_000_000L, false, 0);
  }

  public static Shelf ofCarts() {
    return ample(Goods.CARTS, SkewedCarts.ITEMS);
  }

  public Shelf withCheckout() {
    return new Shelf(goods, items, units, true, pastRequests);
  }

  public Shelf usedBefore(int requests) {
    return new Shelf(goods, items, units, checkout, requests);
  }

  public long unitsOf(int item) {
    return goods == Goods.WAREHOUSES_ONE_EMPTY && item == 0 ? 0 : units;
  }

  /** Returns the items of a random request. */
  public int[] pick() {
    return goods == Goods.CARTS
        ? SkewedCarts.next()
        : new int[] {ThreadLocalRandom.current().nextInt(items)};
  }
}
