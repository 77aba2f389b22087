package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.servers.Disk;
import java.util.ArrayList;
import java.util.List;

/** A report as a page for the docs. */
final class Markdown {
  private Markdown() {}

  static String page(Report report, String chart) {
    List<String> blocks = new ArrayList<>();
    blocks.add("# " + report.title());
    blocks.add(report.description() + " Disk: " + report.disk().description() + ".");
    blocks.add("![" + report.title() + "](" + chart + ")");
    blocks.add(tables(report));
    if (!report.rivals().isEmpty()) {
      blocks.add(rivals(report));
    }
    blocks.add(report.method());
    return String.join("\n\n", blocks) + "\n";
  }

  static String tables(Report report) {
    List<String> blocks = new ArrayList<>();
    List<Metric> others = otherMetrics(report);
    Report today = report.withoutBaseline();
    boolean grid = others.isEmpty() && today.groups().size() > 4 && today.names().size() > 1;
    blocks.add(grid ? grid(today) : list(report, others));
    List<Comparison> comparisons = Comparison.in(report);
    if (!comparisons.isEmpty()) {
      blocks.add(comparisons(report, comparisons));
    }
    if (!report.targets().isEmpty()) {
      blocks.add(targets(report));
    }
    blocks.addAll(report.notes());
    return String.join("\n\n", blocks);
  }

  private static List<Metric> otherMetrics(Report report) {
    return report.rows().stream()
        .flatMap(row -> row.metrics().stream().filter(m -> !m.onlyIfSeen() || row.max(m) > 0))
        .distinct()
        .filter(metric -> !metric.equals(report.main()))
        .toList();
  }

  /** One line for each contender and case. */
  private static String list(Report report, List<Metric> others) {
    Metric main = report.main();
    Table<Row> table = new Table<>();
    if (report.hasCases()) {
      table.text("Case", Row::group);
    }
    table.text("Contender", Row::name);
    table.number(main.label(), row -> Figures.of(row.median()));
    table.number("Min to max", row -> Figures.spread(row, main));
    String recipe = Recipe.PLAIN.name();
    if (main.equals(Metric.RATE) && report.names().contains(recipe)) {
      table.number(
          "Times the recipe",
          row ->
              report
                  .row(row.group(), recipe)
                  .map(r -> Figures.of(row.median() / r.median()))
                  .orElse(""));
    }
    for (Metric metric : others) {
      table.number(metric.label(), row -> row.metrics().contains(metric) ? cell(row, metric) : "");
    }
    return table.of(report.rows());
  }

  /** One line for each case, and one column for each contender. */
  private static String grid(Report report) {
    Table<String> table = new Table<>();
    table.text(report.main().label() + " (min to max)", group -> group);
    for (String name : report.names()) {
      table.number(
          name, group -> report.row(group, name).map(row -> cell(row, row.main())).orElse(""));
    }
    return table.of(report.groups());
  }

  private static String cell(Row row, Metric metric) {
    String median = Figures.of(row.median(metric));
    return row.min(metric) < row.max(metric)
        ? median + " (" + Figures.spread(row, metric) + ")"
        : median;
  }

  private static String comparisons(Report report, List<Comparison> comparisons) {
    Table<Comparison> table = new Table<>();
    if (report.hasCases()) {
      table.text("Case", pair -> pair.today().group());
    }
    table.text("Contender", pair -> pair.today().name());
    table.number("Today, " + report.main().label(), pair -> Figures.of(pair.today().median()));
    table.number("Baseline", pair -> Figures.of(pair.baseline().median()));
    table.number("Today/baseline", pair -> Figures.of(pair.ratios().median()));
    table.number("Min to max", pair -> Figures.spread(pair.ratios(), pair.today().main()));
    return table.of(comparisons)
        + "\n\nToday/baseline over all rows, as a geometric mean: "
        + Figures.of(Comparison.meanRatio(comparisons))
        + ".";
  }

  private static String targets(Report report) {
    Table<Target> table = new Table<>();
    table.text("Ratio", Target::label);
    table.number("Measured", target -> Figures.of(target.value()));
    if (report.disk() == Disk.DELAYED) {
      table.number("Target", target -> Figures.of(target.floor()));
      table.text("Met", target -> target.isMet() ? "yes" : "**no**");
    }
    return table.of(report.targets());
  }

  private static String rivals(Report report) {
    Table<Rival> table = new Table<>();
    table.text("Contender", Rival::name);
    table.text("What it does", Rival::method);
    table.text("What it does not guarantee", Rival::lacks);
    return table.of(report.rivals());
  }
}
