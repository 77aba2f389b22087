package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Rival;
import java.util.ArrayList;
import java.util.List;

final class LockRefusals extends Workload {
  LockRefusals() {
    super(
        "redis-lock",
        "A fail-fast Redis lock, 1 to 50 callers",
        "Every request takes one unit of the same counter. A refused caller sends its next request at"
            + " once, and only applied requests count in the rate.",
        4.9,
        8);
  }

  @Override
  public void run(Bench bench) throws Exception {
    List<Entry> entries = new ArrayList<>();
    for (int callers : List.of(1, 5, 20, 50)) {
      String group = callers == 1 ? "1 caller" : callers + " callers";
      for (Rival rival : bench.field(Usage.OWN, Redis.LOCK)) {
        entries.add(
            bench.entry(group, rival, () -> ClosedLoop.blocking(bench.oneCounter(rival), callers)));
      }
    }
    bench.rounds.compare(bench.pace.shortened(2), entries);
  }
}
