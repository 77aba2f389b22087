package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Build;
import dev.headroom.bench.builds.Subject;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.report.Target;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

final class LargeLedger extends Workload {
  private static final Metric ROWS = new Metric("Ledger rows");
  private static final String NAME = Usage.OWN.name();

  LargeLedger() {
    super(
        "ledger",
        "A large ledger against one a tenth of its size",
        "Both ledgers are filled through `async().deduct` with random ids. Then 64 blocking callers take"
            + " one unit at a time of one counter.",
        3.5,
        150);
  }

  @Override
  public void run(Bench bench) throws Exception {
    List<Integer> sizes = List.of(bench.ledgerRows / 10, bench.ledgerRows);
    bench.compare(
        bench.ofEachBuild(
            build ->
                sizes.stream()
                    .map(rows -> new Entry(group(rows), NAME, () -> filled(bench, build, rows)))
                    .toList()));
    String small = group(sizes.get(0));
    String large = group(sizes.get(1));
    bench
        .row(large, NAME)
        .flatMap(big -> bench.row(small, NAME).map(tenth -> big.median() / tenth.median()))
        .ifPresent(ratio -> bench.target(new Target(large + " to " + small, ratio, 0.7)));
  }

  private static String group(int rows) {
    return Figures.of(rows) + " rows";
  }

  private static Turn filled(Bench bench, Build build, int rows) throws Exception {
    Shelf shelf = Shelf.ample(1);
    Subject.Installed counters = build.subject().onItsOwn(bench.site, shelf);
    Audited target = new Audited(counters, shelf, Audited.anyItem(shelf));
    long start = System.nanoTime();
    while (target.applied() < rows) {
      AtomicLong left = new AtomicLong(Math.min(250_000, rows - target.applied()));
      ClosedLoop.keepInFlight(target, 4_096, () -> left.getAndDecrement() > 0);
      Audited.expect("requests applied", target.answered(), target.applied());
      bench.progress(
          "filled " + Figures.of((double) target.applied()) + " of " + Figures.of(rows) + " rows");
    }
    double rate = rows * 1e9 / (System.nanoTime() - start);
    bench.note(
        String.format(
            "%s: %s rows were written at %s requests/s. Headroom's tables and indexes, history included, then"
                + " took %s bytes a request.",
            build.name(NAME),
            Figures.of(rows),
            Figures.of(rate),
            Figures.of(bytesStored(counters.database()) / (double) rows)));
    Turn turn = ClosedLoop.blocking(target, CALLERS);
    return length -> turn.take(length).put(ROWS, (double) target.applied());
  }

  private static long bytesStored(Sandbox database) throws SQLException {
    database.maintain("ANALYZE TABLE headroom_counter, headroom_ledger, headroom_hold");
    return database.number(
        "SELECT SUM(data_length + index_length) FROM information_schema.tables WHERE table_schema = DATABASE()");
  }
}
