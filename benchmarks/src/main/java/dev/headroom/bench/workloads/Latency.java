package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.OpenLoop;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Rival;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Latency extends Workload {
  private static final List<Integer> RATES =
      List.of(100, 250, 500, 1_000, 2_500, 5_000, 10_000, 20_000, 40_000, 80_000);
  private static final int BEND = 5;

  Latency() {
    super(
        "latency",
        "Latency on one counter at fixed arrival rates",
        "Requests arrive evenly spaced and are served by up to 200 blocking threads. HdrHistogram records"
            + " each from the time that it was due. One that could not be sent within 0.2 s of the last"
            + " arrival counts with its wait so far. Latency bends at the first rate whose p50 is over 5 times"
            + " the lowest p50 before it, or of which under 80% is served; a contender then leaves the comparison.",
        11,
        14);
  }

  @Override
  public void run(Bench bench) throws Exception {
    List<Rival> unbent = new ArrayList<>(bench.field(Usage.OWN, Recipe.PLAIN, Bucket4j.BATCHED));
    unbent.removeIf(rival -> !bench.rounds.admits(rival.name()));
    Map<String, Double> lowestP50 = new HashMap<>();
    String previous = "0/s";
    for (int rate : RATES) {
      String group = Figures.of(rate) + "/s";
      List<Entry> entries =
          unbent.stream()
              .map(rival -> bench.entry(group, rival, () -> turn(bench, rival, rate)))
              .toList();
      for (Row row : bench.rounds.compare(bench.pace.shortened(2), entries)) {
        double p50 = row.median(OpenLoop.P50);
        boolean behind = row.median(OpenLoop.SERVED) < 0.8 * rate;
        if (behind || p50 > BEND * lowestP50.merge(row.name(), p50, Math::min)) {
          unbent.removeIf(rival -> rival.name().equals(row.name()));
          bench.note(
              "Latency of " + row.name() + " bends between " + previous + " and " + group + ".");
        }
      }
      previous = group;
    }
    for (Rival rival : unbent) {
      bench.note("Latency of " + rival.name() + " did not bend up to " + previous + ".");
    }
  }

  private static Turn turn(Bench bench, Rival rival, int rate) throws Exception {
    Audited target = bench.oneCounter(rival);
    if (rate == RATES.get(0)) {
      // The lowest rate alone would leave the code cold.
      bench.rounds.warmUp(rival.name(), ClosedLoop.blocking(target, 4), bench.pace);
    }
    return length -> {
      Sample sample = OpenLoop.run(target::deduct, rate, length);
      target.verify();
      return sample;
    };
  }
}
