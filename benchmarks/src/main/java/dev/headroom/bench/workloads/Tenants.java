package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Shelf;

final class Tenants extends Workload {
  Tenants() {
    super(
        "tenants",
        "1,000 tenants, 64 blocking callers",
        "Each tenant has one counter, and every request goes to a tenant chosen at random. No transaction spans tenants.",
        2.3,
        7);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(bench.blocking(Shelf.ample(1_000), CALLERS, Usage.TENANTS, Recipe.PLAIN));
    bench.target(Usage.TENANTS, 1, Recipe.PLAIN);
  }
}
