package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

/** One thread makes a few calls of each kind and size. */
final class WriteOperations extends Workload {

  WriteOperations() {
    super("writes", "Every write, through each interface", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterCases(build -> build.subject().writes(bench.site));
    bench.compare(bench.pace.withTurnsTimes(0.04).withWarmupTimes(0.5));
  }
}
