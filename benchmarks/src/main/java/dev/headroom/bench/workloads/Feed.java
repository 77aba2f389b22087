package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Setting;
import java.util.List;
import java.util.function.Function;

/**
 * A reader on another instance follows {@code changes} while one counter is written at full speed.
 */
final class Feed extends Workload {
  Feed() {
    super("feed", "A reader of the feed beside the writers", Setting.NEAR, Setting.POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enterBlocking("64 callers, no reader", Shelf.ample(1), CALLERS, Usage.OWN);
    enter(bench, "64 callers, followed", target -> ClosedLoop.blocking(target, CALLERS));
    if (bench.wantsEveryone()) {
      enter(bench, "2,048 in flight, followed", target -> ClosedLoop.inFlight(target, IN_FLIGHT));
    }
    // Long enough for a reader that is too slow to fall visibly behind.
    bench.compare(bench.pace.withTurnsTimes(2.5));
  }

  private static void enter(Bench bench, String group, Function<Audited, Turn> load)
      throws Exception {
    bench.enterCases(
        build ->
            List.of(
                new Entry(
                    group,
                    Usage.OWN.name(),
                    () -> {
                      Audited target =
                          Audited.open(Usage.OWN.of(build), bench.site, Shelf.ample(1));
                      return build.subject().followed(target.counters(), load.apply(target));
                    })));
  }
}
