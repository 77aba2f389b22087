package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A database with many requests, nearly all for one counter.
 *
 * @param hot takes more of that counter
 * @param stored how many requests it has
 * @param lookUps find the others in the views
 */
record FilledLedger(Audited hot, long stored, List<Entry> lookUps) {
  static final long FULL_SIZE = 5_000_000;

  private static final long CHUNK = 250_000;

  /** Fills it, or what a kept one lacks. Those to be looked up go in first, and so grow cold. */
  static FilledLedger of(Bench bench, Build build, long fullSize) throws Exception {
    long requests = (long) (fullSize * bench.scale);
    Sandbox database = bench.site.largeSandbox(fullSize + (build.isBaseline() ? "_baseline" : ""));
    List<Entry> lookUps = build.subject().views(bench.site, database);
    Shelf shelf = Shelf.ample(1);
    Audited hot = new Audited(build.subject().open(Usage.OWN, bench.site, database, shelf), shelf);
    long before = hot.counters().totals().ledgerRows().orElseThrow();
    while (before + hot.applied() < requests) {
      AtomicLong left = new AtomicLong(Math.min(CHUNK, requests - before - hot.applied()));
      ClosedLoop.keepInFlight(hot, 2 * Workload.IN_FLIGHT, () -> left.getAndDecrement() > 0);
      Audited.expect("requests applied", hot.answered(), hot.applied());
      bench.progress("stored " + Figures.of((double) (before + hot.applied())) + " requests");
    }
    bench.site.analyse();
    return new FilledLedger(hot, before + hot.applied(), lookUps);
  }
}
