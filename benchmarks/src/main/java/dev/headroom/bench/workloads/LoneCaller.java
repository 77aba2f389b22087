package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.PLAIN;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;

/** One thread takes one unit at a time, so there is nothing to batch. */
final class LoneCaller extends Workload {

  LoneCaller() {
    super("lone", "One caller alone", PLAIN, NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterBlocking("", Shelf.ample(1), 1, Usage.OWN, Usage.JOINED, Recipe.PLAIN);
    bench.compare(bench.pace.forLoneCaller());
    bench.target(NEAR, 0.95, Usage.OWN, Recipe.PLAIN);
  }
}
