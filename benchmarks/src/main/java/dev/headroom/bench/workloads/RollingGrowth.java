package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.rivals.Goods;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import java.util.List;

/**
 * The time and space of a rolling counter at ten times the traffic. One caller adds little to it.
 */
final class RollingGrowth extends Workload {
  private static final Metric STATE = new Metric("Bytes for the window");

  RollingGrowth() {
    super("rolling-growth", "A rolling limit after a day of traffic, one caller", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    for (int requests : List.of(9_500, 95_000)) {
      Shelf shelf = Shelf.ample(Goods.ROLLING, 1).usedBefore(requests);
      bench.enter(
          Figures.of(requests) + " requests in the window",
          rival -> turn(Audited.open(rival, bench.site, shelf)),
          Usage.OWN);
    }
    bench.compare();
  }

  private static Turn turn(Audited target) {
    Turn turn = ClosedLoop.blocking(target, 1);
    Sandbox database = target.counters().database();
    return length ->
        turn.take(length)
            .put(
                STATE,
                (double) database.number("SELECT SUM(LENGTH(details)) FROM headroom_counter"));
  }
}
