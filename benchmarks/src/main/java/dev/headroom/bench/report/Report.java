package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.servers.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * All that one workload found on one disk.
 *
 * @param title the heading
 * @param description what the load is
 * @param disk what commits waited for
 * @param rows the measurements
 * @param targets the ratios that matter
 * @param notes findings that fit no column
 * @param rivals the contenders that need a description
 * @param method the command, the hardware and the rounds
 */
public record Report(
    String title,
    String description,
    Disk disk,
    List<Row> rows,
    List<Target> targets,
    List<String> notes,
    List<Rival> rivals,
    String method) {

  List<String> groups() {
    return rows.stream().map(Row::group).distinct().toList();
  }

  boolean hasCases() {
    return !groups().equals(List.of(""));
  }

  List<String> names() {
    return rows.stream().map(Row::name).distinct().toList();
  }

  Report withoutBaseline() {
    List<Row> todays = rows.stream().filter(row -> !row.isBaseline()).toList();
    return new Report(title, description, disk, todays, targets, notes, rivals, method);
  }

  Metric main() {
    return rows.get(0).main();
  }

  Optional<Row> row(String group, String name) {
    return rows.stream().filter(r -> r.group().equals(group) && r.name().equals(name)).findFirst();
  }

  /** Writes NAME.md and NAME.svg, and returns the tables. */
  public String write(Path folder, String name) throws IOException {
    String tables = Markdown.tables(this);
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(name + ".svg"), Chart.of(withoutBaseline()));
    Files.writeString(folder.resolve(name + ".md"), Markdown.page(this, name + ".svg"));
    return tables;
  }
}
