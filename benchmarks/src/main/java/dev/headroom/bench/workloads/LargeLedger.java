package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.servers.Setting;
import java.sql.SQLException;
import java.util.List;

/** One counter on a large ledger, and on one a tenth of its size. */
final class LargeLedger extends Workload {
  LargeLedger() {
    super("ledger", "One counter on a large ledger, 64 blocking callers", Setting.NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    for (long size : List.of(FilledLedger.FULL_SIZE / 10, FilledLedger.FULL_SIZE)) {
      String group = Figures.of(size * bench.scale) + " requests stored";
      bench.enterCases(
          build ->
              List.of(
                  new Entry(
                      group, Usage.OWN.name(), () -> turn(FilledLedger.of(bench, build, size)))));
    }
    bench.compare();
  }

  private static Turn turn(FilledLedger ledger) throws SQLException {
    double bytes = ledger.hot().counters().database().bytesStored() / (double) ledger.stored();
    Turn turn = ClosedLoop.blocking(ledger.hot(), CALLERS);
    return length -> turn.take(length).put(Metric.BYTES, bytes);
  }
}
