package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One counter on a large ledger, and on one a tenth of its size. */
final class LargeLedger extends Workload {

  LargeLedger() {
    super("ledger", "One counter on a large ledger, 64 blocking callers", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    long requests = (long) (5_000_000 * bench.scale);
    bench.enterCases(
        build ->
            List.of(
                entry(bench, build, "small", requests / 10),
                entry(bench, build, "large", requests)));
    bench.compare();
  }

  private static Entry entry(Bench bench, Build build, String size, long requests) {
    return new Entry(
        Figures.of((double) requests) + " requests stored",
        Usage.OWN.name(),
        () -> {
          Sandbox database =
              bench.site.largeSandbox(build.isBaseline() ? size + "_baseline" : size);
          Shelf shelf = Shelf.ample(1);
          Audited target =
              new Audited(build.subject().open(Usage.OWN, bench.site, database, shelf), shelf);
          long stored = fill(bench, target, requests);
          double bytes = database.bytesStored() / (double) stored;
          Turn turn = ClosedLoop.blocking(target, CALLERS);
          return length -> turn.take(length).put(Metric.BYTES, bytes);
        });
  }

  /** Returns how many requests the ledger then has. */
  private static long fill(Bench bench, Audited target, long requests) throws Exception {
    long before = target.counters().totals().ledgerRows().orElseThrow();
    while (before + target.applied() < requests) {
      AtomicLong left = new AtomicLong(Math.min(250_000, requests - before - target.applied()));
      ClosedLoop.keepInFlight(target, 2 * IN_FLIGHT, () -> left.getAndDecrement() > 0);
      Audited.expect("requests applied", target.answered(), target.applied());
      bench.progress("stored " + Figures.of((double) (before + target.applied())) + " requests");
    }
    return before + target.applied();
  }
}
