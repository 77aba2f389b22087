package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Shelf;

/** Futures on one counter. Bucket4j has none on MySQL, so it gets a thread for each request. */
final class Asynchronous extends Workload {

  Asynchronous() {
    super("async", "One counter, 2,048 requests in flight", NEAR, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Shelf shelf = Shelf.ample(1);
    bench.enterInFlight("", shelf, Usage.OWN, Usage.CONSUME);
    bench.enterBlocking("", shelf, IN_FLIGHT, Bucket4j.BATCHED);
    bench.enterInFlight("", shelf, Redis.SCRIPT);
    bench.compare();
    // The target is for --baseline 4cf1749.
    bench.target(NEAR, 1, Usage.OWN.name(), Usage.OWN.name() + Row.BASELINE);
  }
}
