package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.FAR;
import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.PLAIN;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.NoCounter;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Slots;

/** Every request takes one unit of the same item, and three business rows commit with it. */
final class Checkout extends Workload {

  Checkout() {
    super("checkout", "Checkout of one item, 64 blocking callers", NEAR, FAR, PLAIN, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf shelf = Shelf.ample(1).withCheckout();
    bench.enterBlocking("", shelf, CALLERS, Usage.OWN);
    bench.enterOtherInterfaces("", shelf);
    if (bench.wantsEveryone()) {
      bench.enterBlocking(
          "", shelf, CALLERS, Usage.APP_POOL, Usage.HOLD, Usage.JOINED, NoCounter.LEDGER_ONLY);
    }
    bench.enterBlocking("", shelf, CALLERS, Recipe.PLAIN, Recipe.UPDATE_LAST, Slots.SKIP_LOCKED);
    // In a full run, the JVM is still cold here.
    bench.compare(bench.pace.withWarmupTimes(bench.site.setting() == NEAR ? 4 : 1));
    bench.target(NEAR, 32, Usage.OWN, Recipe.PLAIN);
    bench.target(FAR, 42, Usage.OWN, Recipe.PLAIN);
    bench.target(NEAR, 3.5, Usage.HOLD, Recipe.PLAIN);
  }
}
