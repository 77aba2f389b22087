package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Shelf;

final class ManyCounters extends Workload {
  ManyCounters() {
    super(
        "many-counters",
        "10,000 counters, 64 blocking callers",
        "Every request takes one unit of a counter chosen at random.",
        5.8,
        12);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(
        bench.blocking(
            Shelf.ample(10_000),
            CALLERS,
            Usage.OWN,
            Recipe.PLAIN,
            Recipe.UPDATE_LAST,
            Bucket4j.BATCHED,
            Redis.SCRIPT));
    bench.target(Usage.OWN, 4, Recipe.PLAIN);
    bench.target(Usage.OWN, 5, Bucket4j.BATCHED);
  }
}
