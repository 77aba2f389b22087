package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

/** Each job at two sizes, on tables that are emptied before each turn. */
final class Upkeep extends Workload {

  Upkeep() {
    super("upkeep", "Import, reconciliation, sweep and purge", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterCases(build -> build.subject().upkeep(bench.site));
    bench.compare(bench.pace.withWarmupTimes(0.1));
  }
}
