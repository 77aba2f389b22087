package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

/** One thread repeats each read and checks what it returns. */
final class ReadOperations extends Workload {

  ReadOperations() {
    super("reads", "Every read, through each interface", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterCases(build -> build.subject().reads(bench.site));
    bench.compare(bench.pace.withTurnsTimes(0.05).withWarmupTimes(0.5));
  }
}
