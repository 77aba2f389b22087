package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Recipe;
import java.util.List;
import java.util.Optional;

/** The results of one workload, in one or more settings, as Markdown. */
public final class Tables {
  /** With more cases than this, each contender gets a column. */
  private static final int MAX_LISTED_CASES = 8;

  private record Key(String group, String name) {}

  private Tables() {}

  /** Returns a result's table and, if a baseline ran, how today's code compares with it. */
  public static String withBaseline(Result result) {
    List<Comparison> comparisons = Comparison.in(result);
    return of(List.of(result)) + (comparisons.isEmpty() ? "" : "\n\n" + comparisons(comparisons));
  }

  static String of(List<Result> results) {
    List<Key> keys =
        results.stream()
            .flatMap(result -> result.rows().stream())
            .map(row -> new Key(row.group(), row.name()))
            .distinct()
            .toList();
    List<String> groups = keys.stream().map(Key::group).distinct().toList();
    List<String> names = keys.stream().map(Key::name).distinct().toList();
    Result first = results.get(0);
    if (groups.size() > MAX_LISTED_CASES && names.size() > 1 && results.size() == 1) {
      return grid(first, groups, names);
    }
    Table<Key> table = new Table<>();
    if (!groups.equals(List.of(""))) {
      table.text("Case", Key::group);
    }
    if (names.size() > 1) {
      table.text("Contender", key -> "`" + key.name() + "`");
    }
    Optional<String> yardstick = yardstick(first);
    for (Result result : results) {
      for (Metric metric : metrics(result)) {
        boolean isMain = metric.equals(result.main());
        String heading = results.size() > 1 && isMain ? result.setting().heading() : metric.label();
        table.number(
            heading,
            key ->
                result
                    .row(key.group(), key.name())
                    .filter(row -> row.metrics().contains(metric))
                    .map(
                        row -> cell(row, metric) + (isMain ? multiple(result, row, yardstick) : ""))
                    .orElse(""));
      }
    }
    String unit = (results.size() > 1 ? first.main().label() : first.setting().heading()) + ". ";
    String caption =
        unit + yardstick.map(name -> "In brackets, the multiple of `" + name + "`.").orElse("");
    return (table.of(keys) + "\n\n" + caption).strip();
  }

  private static List<Metric> metrics(Result result) {
    return result.rows().stream()
        .flatMap(
            row ->
                row.metrics().stream()
                    .filter(metric -> !metric.equals(Metric.REFUSED) || row.max(metric) > 0))
        .distinct()
        .toList();
  }

  /** Returns the rival by which rates are divided: the recipe, or else the first. */
  private static Optional<String> yardstick(Result result) {
    List<String> rivals =
        result.rows().stream()
            .filter(row -> !row.isHeadroom() && row.main().isRate())
            .map(Row::name)
            .toList();
    return rivals.contains(Recipe.PLAIN.name())
        ? Optional.of(Recipe.PLAIN.name())
        : rivals.stream().findFirst();
  }

  private static String multiple(Result result, Row row, Optional<String> yardstick) {
    return yardstick
        .filter(name -> !name.equals(row.name()))
        .flatMap(name -> result.row(row.group(), name))
        .map(rival -> " (" + Figures.of(row.median() / rival.median()) + "×)")
        .orElse("");
  }

  /** One line for each case, and one column for each contender. */
  private static String grid(Result result, List<String> groups, List<String> names) {
    Table<String> table = new Table<>();
    table.text(result.main().label(), group -> group);
    for (String name : names) {
      table.number(
          name, group -> result.row(group, name).map(row -> cell(row, row.main())).orElse(""));
    }
    return table.of(groups);
  }

  /** The median, and half the range of the rounds as a share of it. */
  private static String cell(Row row, Metric metric) {
    double median = row.median(metric);
    double range = row.max(metric) - row.min(metric);
    if (range == 0) {
      return Figures.of(median);
    }
    return Figures.of(median)
        + (median == 0
            ? " (at most " + Figures.of(row.max(metric)) + ")"
            : " ±" + Math.round(50 * range / median) + "%");
  }

  private static String comparisons(List<Comparison> comparisons) {
    Table<Comparison> table = new Table<>();
    table.text("Contender", pair -> pair.today().label());
    table.number("Today/baseline", pair -> Figures.of(pair.ratios().median()));
    table.number("Min to max", pair -> Figures.spread(pair.ratios(), pair.today().main()));
    return table.of(comparisons)
        + "\n\nToday/baseline over all rows, as a geometric mean: "
        + Figures.of(Comparison.meanRatio(comparisons))
        + ".";
  }
}
