package dev.headroom.bench.report;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.servers.Setting;
import java.util.List;
import java.util.Optional;

/** What one workload found in one setting. */
public record Result(
    String workload, Setting setting, String title, Conditions conditions, List<Row> rows) {
  /** Returns how the command line names it. */
  public String name() {
    return workload + "/" + setting.label();
  }

  Metric main() {
    return rows.get(0).main();
  }

  Optional<Row> row(String group, String name) {
    return rows.stream().filter(r -> r.group().equals(group) && r.name().equals(name)).findFirst();
  }
}
