package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import java.util.List;
import java.util.stream.IntStream;

/** One contender in one case, with today's code and with the baseline's. */
record Comparison(Row today, Row baseline) {
  static List<Comparison> in(Result result) {
    return result.rows().stream()
        .flatMap(
            today ->
                result
                    .row(today.group(), today.name() + Row.BASELINE)
                    .map(baseline -> new Comparison(today, baseline))
                    .stream())
        .toList();
  }

  static double meanRatio(List<Comparison> all) {
    return Math.exp(
        all.stream().mapToDouble(c -> Math.log(c.ratios().median())).average().orElseThrow());
  }

  /** Returns today's figure divided by the baseline's, in each round, so that drift cancels out. */
  Row ratios() {
    Metric main = today.main();
    List<Sample> rounds =
        IntStream.range(0, today.rounds().size())
            .mapToObj(i -> today.rounds().get(i).get(main) / baseline.rounds().get(i).get(main))
            .map(ratio -> new Sample().put(main, ratio))
            .toList();
    return new Row(today.group(), today.name(), rounds);
  }
}
