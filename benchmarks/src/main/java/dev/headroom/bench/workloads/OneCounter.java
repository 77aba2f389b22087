package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.FAR;
import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.PLAIN;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.RowLocks;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Slots;

/** Every request takes one unit of the same counter. */
final class OneCounter extends Workload {

  OneCounter() {
    super("one-counter", "One counter, 64 blocking callers", NEAR, FAR, PLAIN, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf shelf = Shelf.ample(1);
    bench.enterBlocking("", shelf, CALLERS, Usage.OWN, Usage.CONSUME);
    if (bench.wantsEveryone()) {
      bench.enterBlocking("", shelf, CALLERS, Usage.SPRING, Usage.APP_POOL);
    }
    bench.enterBlocking("", shelf, CALLERS, Recipe.PLAIN, Bucket4j.BATCHED, Redis.SCRIPT);
    if (bench.wantsEveryone()) {
      bench.enterBlocking(
          "",
          shelf,
          CALLERS,
          Bucket4j.PLAIN,
          Recipe.UPDATE_LAST,
          RowLocks.PESSIMISTIC,
          RowLocks.OPTIMISTIC,
          Slots.WAITING,
          Slots.SKIP_LOCKED);
    }
    bench.compare(bench.pace.withWarmupTimes(bench.site.setting() == NEAR ? 2 : 1));
    bench.target(NEAR, 0.8, Usage.OWN, Bucket4j.BATCHED);
    bench.target(FAR, 1.05, Usage.OWN, Bucket4j.BATCHED);
    bench.target(NEAR, 1.1, Usage.CONSUME, Bucket4j.BATCHED);
    bench.target(FAR, 1.4, Usage.CONSUME, Bucket4j.BATCHED);
  }
}
