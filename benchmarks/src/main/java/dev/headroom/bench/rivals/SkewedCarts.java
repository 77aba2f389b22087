package dev.headroom.bench.rivals;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Carts of 2 to 5 different items, whose popularity follows Zipf's law with exponent 1. */
final class SkewedCarts {
  static final int ITEMS = 1_000;

  /** Item k is chosen in proportion to 1 / (k + 1); these are the running sums. */
  private static final double[] POPULARITY =
      IntStream.rangeClosed(1, ITEMS).mapToDouble(rank -> 1.0 / rank).toArray();

  static {
    Arrays.parallelPrefix(POPULARITY, Double::sum);
  }

  private SkewedCarts() {}

  static int[] next() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return IntStream.generate(
            () -> Arrays.binarySearch(POPULARITY, random.nextDouble(POPULARITY[ITEMS - 1])))
        .map(found -> found < 0 ? -found - 1 : found)
        .distinct()
        .limit(random.nextInt(2, 6))
        .toArray();
  }
}
