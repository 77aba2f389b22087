package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Engine;

final class Postgres extends Workload {
  Postgres() {
    super(
        "postgres",
        "One counter on PostgreSQL, 64 blocking callers",
        "Every request takes one unit of the same counter.",
        3.6,
        12);
  }

  @Override
  public Engine engine() {
    return Engine.POSTGRES;
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(
        bench.blocking(Shelf.ample(1), CALLERS, Usage.OWN, Recipe.PLAIN, Recipe.UPDATE_LAST));
    bench.target(Usage.OWN, 15, Recipe.PLAIN);
  }
}
