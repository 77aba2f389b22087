package dev.headroom.bench.report;

import static java.util.stream.Collectors.joining;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.servers.Setting;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The published figures of every round, so that one measurement can be repeated without the others.
 * The file has a line for each measurement, followed by an indented one for each row's metrics.
 */
final class Results {
  private final Path file;
  private final Map<String, Result> byName = new TreeMap<>();

  Results(Path file) throws IOException {
    this.file = file;
    List<Row> rows = new ArrayList<>();
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      String[] cells = line.split("\t", -1);
      if (cells[0].isEmpty()) {
        readMetric(rows, cells);
      } else {
        rows = new ArrayList<>();
        Conditions conditions =
            new Conditions(
                cells[3], cells[4], Double.parseDouble(cells[5]), Double.parseDouble(cells[6]));
        put(new Result(cells[0], Setting.named(cells[1]), cells[2], conditions, rows));
      }
    }
  }

  private static void readMetric(List<Row> rows, String[] cells) {
    int firstValue = 4;
    if (rows.isEmpty()
        || !rows.get(rows.size() - 1).label().equals(Row.label(cells[1], cells[2]))) {
      rows.add(
          new Row(
              cells[1],
              cells[2],
              Stream.generate(Sample::new).limit(cells.length - firstValue).toList()));
    }
    List<Sample> rounds = rows.get(rows.size() - 1).rounds();
    for (int round = 0; round < rounds.size(); round++) {
      rounds.get(round).put(new Metric(cells[3]), Double.parseDouble(cells[firstValue + round]));
    }
  }

  void put(Result result) {
    byName.put(result.name(), result);
  }

  List<Result> all() {
    return byName.values().stream()
        .sorted(Comparator.comparing(Result::workload).thenComparing(Result::setting))
        .toList();
  }

  void save() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Result result : all()) {
      Conditions was = result.conditions();
      lines.add(
          String.join(
              "\t",
              result.workload(),
              result.setting().label(),
              result.title(),
              was.machine(),
              was.server(),
              number(was.steal()),
              number(was.compiler())));
      for (Row row : result.rows()) {
        for (Metric metric : row.metrics()) {
          String values =
              row.rounds().stream().map(round -> number(round.get(metric))).collect(joining("\t"));
          lines.add(String.join("\t", "", row.group(), row.name(), metric.label(), values));
        }
      }
    }
    Files.write(file, lines);
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).round(new MathContext(5)).stripTrailingZeros().toPlainString();
  }
}
