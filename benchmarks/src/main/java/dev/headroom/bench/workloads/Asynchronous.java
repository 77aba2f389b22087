package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import java.util.ArrayList;
import java.util.List;

final class Asynchronous extends Workload {
  private static final int IN_FLIGHT = 2_048;

  Asynchronous() {
    super(
        "async",
        "One counter, 2,048 requests in flight",
        "Headroom and Redis return futures. Bucket4j has no asynchronous API on MySQL, so it gets 2,048"
            + " threads. The recipe keeps 64 callers, since more would only wait for its pool.",
        5.5,
        12);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf shelf = Shelf.ample(1);
    List<Entry> entries = new ArrayList<>();
    for (Rival rival : bench.field(Usage.OWN, Redis.SCRIPT)) {
      entries.add(
          bench.entry(
              "",
              rival,
              () -> ClosedLoop.inFlight(Audited.open(rival, bench.site, shelf), IN_FLIGHT)));
    }
    entries.addAll(bench.blocking(shelf, IN_FLIGHT, Bucket4j.BATCHED));
    entries.addAll(bench.blocking(shelf, CALLERS, Recipe.PLAIN));
    bench.compare(entries);
    bench.target(Usage.OWN, 150, Recipe.PLAIN);
  }
}
