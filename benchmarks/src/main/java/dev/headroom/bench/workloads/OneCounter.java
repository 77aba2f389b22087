package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.RowLocks;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Slots;

final class OneCounter extends Workload {
  OneCounter() {
    super(
        "one-counter",
        "One counter, 64 blocking callers",
        "Every request takes one unit of the same counter.",
        12.5,
        25);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(
        bench.blocking(
            Shelf.ample(1),
            CALLERS,
            Usage.OWN,
            Recipe.PLAIN,
            Recipe.UPDATE_LAST,
            RowLocks.PESSIMISTIC,
            RowLocks.OPTIMISTIC,
            Slots.WAITING,
            Slots.SKIP_LOCKED,
            Bucket4j.PLAIN,
            Bucket4j.BATCHED,
            Redis.SCRIPT));
    bench.target(Usage.OWN, 35, Recipe.PLAIN);
    bench.target(Usage.OWN, 1, Bucket4j.BATCHED);
  }
}
