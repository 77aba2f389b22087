package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Entry;
import java.util.List;

/** scripts/bench gives this workload a heap of 256 MB. */
final class Snapshot extends Workload {

  Snapshot() {
    super("snapshot", "A snapshot of a million items, while sales go on", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    int items = (int) Math.max(1, 1_000_000 * bench.scale);
    bench.enterCases(
        build ->
            List.of(
                new Entry(
                    "",
                    Usage.OWN.name(),
                    () -> build.subject().snapshot(bench.site, items, bench::progress))));
    bench.compare(bench.pace.once());
  }
}
