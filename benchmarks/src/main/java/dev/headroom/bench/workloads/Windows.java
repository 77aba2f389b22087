package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Goods;
import dev.headroom.bench.rivals.Shelf;
import java.util.List;

/** A limit for any 24 hours beside one for each day. Both have been in use for a day. */
final class Windows extends Workload {
  private static final String HOT = "one counter";
  private static final String SPREAD = "1,000 counters";
  private static final String CALENDAR = ", calendar";
  private static final String ROLLING = ", rolling";

  Windows() {
    super("windows", "Rolling and calendar limits, 64 blocking callers", NEAR, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    enter(bench, HOT, 1, 95);
    enter(bench, SPREAD, 1_000, 12);
    bench.compare();
    for (String counters : List.of(HOT, SPREAD)) {
      bench.target(
          NEAR,
          0.85,
          Row.label(counters + ROLLING, Usage.OWN.name()),
          Row.label(counters + CALENDAR, Usage.OWN.name()));
    }
  }

  private static void enter(Bench bench, String group, int items, int pastRequests) {
    bench.enterBlocking(
        group + CALENDAR,
        Shelf.ample(Goods.DAILY, items).usedBefore(pastRequests),
        CALLERS,
        Usage.OWN);
    Shelf rolling = Shelf.ample(Goods.ROLLING, items).usedBefore(pastRequests);
    bench.enterBlocking(group + ROLLING, rolling, CALLERS, Usage.OWN);
    if (items == 1) {
      bench.enterOtherInterfaces(group + ROLLING, rolling);
    }
  }
}
