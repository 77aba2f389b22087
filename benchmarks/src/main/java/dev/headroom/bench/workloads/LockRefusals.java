package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Shelf;
import java.util.List;

/** A refused caller sends its next request at once, and only applied requests count in the rate. */
final class LockRefusals extends Workload {

  LockRefusals() {
    super("redis-lock", "A fail-fast Redis lock on one counter", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    for (int callers : List.of(2, 20)) {
      bench.enter(
          callers + " callers",
          rival -> ClosedLoop.blocking(bench.shared(rival, Shelf.ample(1)), callers),
          Usage.OWN,
          Redis.LOCK);
    }
    bench.compare(bench.pace.withTurnsTimes(0.5).withWarmupTimes(0.3));
  }
}
