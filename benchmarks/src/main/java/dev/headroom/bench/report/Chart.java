package dev.headroom.bench.report;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import java.util.Comparator;
import java.util.List;

/** Draws the main metric as bars. */
final class Chart {
  private static final int LEFT = 210;
  private static final int TOP = 72;
  private static final int LINE = 24;

  private Chart() {}

  static String of(Result result) {
    Metric metric = result.main();
    // Its 2,048 requests in flight are another load than the title names.
    List<Row> rows =
        result.rows().stream()
            .filter(row -> !row.name().equals(Usage.ASYNC.name()))
            .sorted(Comparator.<Row>comparingDouble(Row::median).reversed())
            .toList();
    double scale =
        (Svg.WIDTH - LEFT - 80)
            / rows.stream().mapToDouble(row -> row.max(metric)).reduce(1e-3, Math::max);
    Svg svg = new Svg();
    svg.text(20, 30, 17, "start", Svg.INK, result.title());
    svg.text(
        20,
        50,
        12,
        "start",
        Svg.FAINT,
        metric.label()
            + ": median, with a line from min to max. "
            + result.setting().description()
            + ".");
    int y = TOP;
    for (Row row : rows) {
      svg.text(LEFT - 10, y + 13, 13, "end", Svg.INK, row.label());
      svg.box(
          LEFT, y, Math.max(1, row.median() * scale), 18, row.isHeadroom() ? "#54aeff" : "#afb8c1");
      svg.box(
          LEFT + row.min(metric) * scale,
          y + 8.25,
          (row.max(metric) - row.min(metric)) * scale,
          1.5,
          Svg.INK);
      svg.text(
          LEFT + row.max(metric) * scale + 8,
          y + 13,
          13,
          "start",
          Svg.INK,
          Figures.of(row.median()));
      y += LINE;
    }
    return svg.finish(result.title(), y + 12);
  }
}
