package dev.headroom.bench.rivals;

/**
 * The counters that exist before the first request.
 *
 * @param items how many; they are numbered from 0
 * @param units the limit of each
 * @param checkout whether a request also writes an order, in the same transaction
 */
public record Shelf(int items, long units, boolean checkout) {
  /** Returns counters that no run can exhaust. */
  public static Shelf ample(int items) {
    return new Shelf(items, 1_000_000_000_000L, false);
  }

  public Shelf withCheckout() {
    return new Shelf(items, units, true);
  }
}
