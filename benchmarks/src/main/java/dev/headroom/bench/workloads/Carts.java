package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

final class Carts extends Workload {
  private static final Shelf SHELF = Shelf.ample(1_000);

  /** Item k is chosen in proportion to 1 / (k + 1); these are the running sums. */
  private final double[] popularity =
      IntStream.rangeClosed(1, SHELF.items()).mapToDouble(rank -> 1.0 / rank).toArray();

  Carts() {
    super(
        "carts",
        "Carts over skewed items, 64 blocking callers",
        "A cart has 2 to 5 different items out of 1,000, whose popularity follows Zipf's law with exponent 1.",
        3.6,
        7);
    Arrays.parallelPrefix(popularity, Double::sum);
  }

  int[] cart() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return IntStream.generate(
            () ->
                Arrays.binarySearch(
                    popularity, random.nextDouble(popularity[popularity.length - 1])))
        .map(found -> found < 0 ? -found - 1 : found)
        .distinct()
        .limit(random.nextInt(2, 6))
        .toArray();
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(
        bench.field(Usage.OWN, Recipe.PLAIN, Recipe.UPDATE_LAST).stream()
            .map(rival -> bench.entry("", rival, () -> turn(bench, rival)))
            .toList());
    bench.target(Usage.OWN, 8, Recipe.PLAIN);
  }

  private Turn turn(Bench bench, Rival rival) throws Exception {
    return ClosedLoop.blocking(
        new Audited(rival.opener().open(bench.site, SHELF), SHELF, this::cart), CALLERS);
  }
}
