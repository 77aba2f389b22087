package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.NoCounter;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Slots;

final class Checkout extends Workload {
  Checkout() {
    super(
        "checkout",
        "Checkout of one item, 64 blocking callers",
        "Every request takes one unit of the same item and inserts three business rows, which commit with it.",
        6.3,
        15);
  }

  @Override
  public void run(Bench bench) throws Exception {
    // With both cores busy, the compiler needs longer here.
    bench.rounds.compare(
        bench.pace.withLongerWarmup(2),
        bench.blocking(
            Shelf.ample(1).withCheckout(),
            CALLERS,
            Usage.RESERVE_CONFIRM,
            Usage.JOINED,
            Recipe.PLAIN,
            Recipe.UPDATE_LAST,
            Slots.SKIP_LOCKED,
            NoCounter.LEDGER_ONLY));
    bench.target(Usage.RESERVE_CONFIRM, 5, Recipe.PLAIN);
    bench.target(Usage.RESERVE_CONFIRM, 1.25, Slots.SKIP_LOCKED);
  }
}
