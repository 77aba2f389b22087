package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;

final class LoneCaller extends Workload {
  LoneCaller() {
    super(
        "lone",
        "One caller alone",
        "One thread takes one unit at a time, so there is nothing to batch.",
        4.5,
        25);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.rounds.compare(
        bench.pace.forLoneCaller(),
        bench.blocking(
            Shelf.ample(1), 1, Usage.OWN, Usage.JOINED, Recipe.PLAIN, Recipe.NO_AUTOCOMMIT));
    bench.target(Usage.OWN, 0.9, Recipe.PLAIN);
    bench.target(Usage.JOINED, 0.9, Recipe.PLAIN);
  }
}
