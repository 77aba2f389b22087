package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Goods;
import dev.headroom.bench.rivals.Shelf;

/** Every request takes one unit of the same item, whose stock has deadlines or has none. */
final class Lots extends Workload {
  private static final String NONE = "no lots";
  private static final String MANY = "100 open lots";

  private static final String NAMED = "100 named lots";

  Lots() {
    super("lots", "One item with and without lots, 64 blocking callers", NEAR, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf lots = Shelf.ample(Goods.LOTS, 1);
    bench.enterBlocking(NONE, Shelf.ample(1), CALLERS, Usage.OWN);
    bench.enterBlocking(MANY, lots, CALLERS, Usage.OWN);
    bench.enterBlocking(NAMED, Shelf.ample(Goods.NAMED_LOTS, 1), CALLERS, Usage.OWN);
    bench.enterOtherInterfaces(MANY, lots);
    bench.compare(bench.pace.withWarmupTimes(3));
    bench.target(NEAR, 0.85, Row.label(NAMED, Usage.OWN.name()), Row.label(NONE, Usage.OWN.name()));
    bench.target(NEAR, 0.7, Row.label(MANY, Usage.OWN.name()), Row.label(NONE, Usage.OWN.name()));
  }
}
