package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Draws the main metric: bars for a few cases, and dots on a logarithmic scale for many. */
final class Chart {
  private static final List<String> COLOURS =
      List.of("#0969da", "#bc4c00", "#1a7f37", "#8250df", "#59636e");
  private static final int LEFT = 280;
  private static final int LINE = 24;

  private final Report report;
  private final Metric metric;
  private final Svg svg = new Svg();
  private final double largest;
  private int y = 72;

  private Chart(Report report) {
    this.report = report;
    this.metric = report.main();
    this.largest =
        report.rows().stream().mapToDouble(row -> row.max(metric)).reduce(1e-3, Math::max);
  }

  static String of(Report report) {
    return new Chart(report).draw();
  }

  private String draw() {
    svg.text(20, 30, 17, "start", Svg.INK, report.title());
    svg.text(
        20,
        50,
        12,
        "start",
        Svg.FAINT,
        metric.label()
            + ": median, with a line from min to max. Disk: "
            + report.disk().description()
            + ".");
    if (report.groups().size() > 4 && report.names().size() > 1) {
      dots();
    } else {
      report.rows().forEach(this::bar);
    }
    return svg.finish(report.title(), y + 12);
  }

  private void bar(Row row) {
    double scale = (Svg.WIDTH - LEFT - 80) / largest;
    String label = row.group().isEmpty() ? row.name() : row.group() + ": " + row.name();
    boolean ours = row.name().startsWith("headroom");
    svg.text(LEFT - 10, y + 13, 13, "end", Svg.INK, label);
    svg.box(LEFT, y, Math.max(1, row.median() * scale), 18, ours ? "#54aeff" : "#afb8c1");
    svg.box(
        LEFT + row.min(metric) * scale,
        y + 8.25,
        (row.max(metric) - row.min(metric)) * scale,
        1.5,
        Svg.INK);
    svg.text(
        LEFT + row.max(metric) * scale + 8, y + 13, 13, "start", Svg.INK, Figures.of(row.median()));
    y += LINE;
  }

  private void dots() {
    List<String> names = report.names();
    double legend = LEFT;
    for (String name : names) {
      svg.dot(legend, y, colour(name));
      svg.text(legend + 9, y + 4, 12, "start", Svg.INK, name);
      legend += 34 + 6.5 * name.length();
    }
    y += LINE;
    double smallest =
        report.rows().stream().mapToDouble(row -> row.min(metric)).min().orElseThrow();
    int low = (int) Math.floor(Math.log10(Math.max(1e-3, smallest)));
    int high = Math.max(low + 1, (int) Math.ceil(Math.log10(largest)));
    DoubleUnaryOperator x =
        value ->
            LEFT + Math.max(0, Math.log10(value) - low) / (high - low) * (Svg.WIDTH - LEFT - 40);
    for (int power = low; power <= high; power++) {
      double value = Math.pow(10, power);
      svg.text(x.applyAsDouble(value), y, 12, "middle", Svg.FAINT, Figures.of(value));
      svg.box(x.applyAsDouble(value), y + 6, 1, report.groups().size() * LINE, "#d1d9e0");
    }
    y += 6;
    for (String group : report.groups()) {
      svg.box(20, y, Svg.WIDTH - 60, 0.5, "#d1d9e0");
      svg.text(LEFT - 10, y + 16, 13, "end", Svg.INK, group);
      for (String name : names) {
        double middle = y + LINE * (names.indexOf(name) + 1.0) / (names.size() + 1);
        report.row(group, name).ifPresent(row -> dot(row, x, middle));
      }
      y += LINE;
    }
  }

  private void dot(Row row, DoubleUnaryOperator x, double middle) {
    double from = x.applyAsDouble(row.min(metric));
    svg.box(from, middle - 0.5, x.applyAsDouble(row.max(metric)) - from, 1, colour(row.name()));
    svg.dot(x.applyAsDouble(row.median()), middle, colour(row.name()));
  }

  private String colour(String name) {
    return COLOURS.get(report.names().indexOf(name) % COLOURS.size());
  }
}
