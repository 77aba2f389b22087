package dev.headroom.bench.workloads;

import dev.headroom.bench.rivals.HeadroomCounters;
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
            Shelf.ample(1),
            1,
            HeadroomCounters.OWN,
            HeadroomCounters.JOINED,
            Recipe.PLAIN,
            Recipe.NO_AUTOCOMMIT));
    bench.target(HeadroomCounters.OWN, 0.9, Recipe.PLAIN);
    bench.target(HeadroomCounters.JOINED, 0.9, Recipe.PLAIN);
  }
}
