package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;

/** By how much tables and indexes grow for each request, history included. */
final class Storage extends Workload {

  Storage() {
    super("storage", "Bytes stored for a request, 64 blocking callers", NEAR, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    enter(bench, "one counter", Shelf.ample(1), Usage.OWN, Usage.CONSUME, Usage.HOLD);
    enter(bench, "1,000 counters", Shelf.ample(1_000), Usage.OWN, Recipe.PLAIN);
    enter(bench, "carts", Shelf.ofCarts(), Usage.OWN);
    bench.compare(bench.pace.withTurnsTimes(4).once());
  }

  private static void enter(Bench bench, String group, Shelf shelf, Contender... contenders) {
    bench.enter(group, rival -> turn(Audited.open(rival, bench.site, shelf)), contenders);
  }

  private static Turn turn(Audited target) {
    Sandbox database = target.counters().database();
    return length -> {
      long before = database.bytesStored();
      var unused = ClosedLoop.blocking(target, CALLERS).take(length);
      return new Sample()
          .put(Metric.BYTES, (database.bytesStored() - before) / (double) target.applied());
    };
  }
}
