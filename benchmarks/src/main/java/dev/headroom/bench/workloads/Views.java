package dev.headroom.bench.workloads;

import dev.headroom.bench.servers.Setting;

/** One SQL client looks up counters and requests in the views. */
final class Views extends Workload {
  Views() {
    super("views", "Look-ups in the views, with 5 million requests stored", Setting.NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterCases(build -> FilledLedger.of(bench, build, FilledLedger.FULL_SIZE).lookUps());
    // No warm-up, which would bring every row that is looked for into the server's cache.
    bench.compare(bench.pace.withTurnsTimes(0.25).withWarmupTimes(0));
  }
}
