package dev.headroom.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.servers.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @Test
  void givesMedianSpreadRatioAndAMissedTarget(@TempDir Path folder) throws Exception {
    List<Row> rows = List.of(row("headroom", 12_345, 6_000, 9_000), row("recipe", 200, 400));
    List<Target> targets = List.of(new Target("headroom to recipe", 30, 35));
    Report report =
        new Report(
            "A < B & C", "Load.", Disk.DELAYED, rows, targets, List.of(), List.of(), "Method.");

    String tables = report.write(folder, "page").replaceAll(" +", " ");

    assertThat(tables)
        .contains("| headroom | 9,000 | 6,000 to 12,300 | 30 |")
        .contains("| recipe | 300 | 200 to 400 | 1 |")
        .contains("| headroom to recipe | 30 | 35 | **no** |");
    assertThat(folder.resolve("page.md")).content().contains("(page.svg)", "Method.");
    var chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("page.svg").toFile());
    assertThat(chart.getDocumentElement().getTextContent()).contains("A < B & C", "9,000");
  }

  @Test
  void dividesEachRoundByTheBaselines(@TempDir Path folder) throws Exception {
    List<Row> rows =
        List.of(row("headroom", 100, 600, 800), row("headroom@baseline", 100, 200, 400));
    Report report =
        new Report("T", "Load.", Disk.PLAIN, rows, List.of(), List.of(), List.of(), "M.");

    assertThat(report.write(folder, "page").replaceAll(" +", " "))
        .contains("| headroom | 600 | 200 | 2 | 1 to 3 |", "geometric mean: 2.");
  }

  @Test
  void nearlyAllDoesNotRoundToAll() {
    assertThat(Figures.of(99.96)).isEqualTo("99.96");
  }

  private static Row row(String name, double... rates) {
    return new Row(
        "",
        name,
        DoubleStream.of(rates).mapToObj(rate -> new Sample().put(Metric.RATE, rate)).toList());
  }
}
