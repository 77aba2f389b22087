package dev.headroom.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.servers.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  @Test
  void publishingOneMeasurementKeepsTheOthersAndTheProse(@TempDir Path root) throws Exception {
    Files.createDirectories(root.resolve("docs/benchmarks"));
    Files.createDirectories(root.resolve("benchmarks"));
    Path page = root.resolve("docs/benchmarks.md");
    Files.writeString(
        page,
        """
        Before $1.
        <!-- chart sale/near --><!-- end -->
        <!-- table sale --><!-- end -->
        Between.
        <!-- losses --><!-- end -->
        """);

    new Pages(root).publish(result(Setting.FAR, row("headroom", 7), row("recipe", 7)));
    new Pages(root)
        .publish(
            result(Setting.NEAR, row("headroom", 12_000, 6_000, 9_000), row("recipe", 200, 400)));
    new Pages(root).publish(result(Setting.FAR, row("headroom", 50), row("recipe", 100)));

    assertThat(Files.readString(page).replaceAll(" +", " "))
        .contains("Before $1.", "Between.", "(benchmarks/sale.svg)")
        .contains("| `headroom` | 9,000 ±33% (30×) | 50 (0.5×) |", "| `recipe` | 300 ±33% | 100 |")
        .contains("| A < B & C | MySQL, far | Requests/s | `recipe` 2× |")
        .doesNotContain("| A < B & C | MySQL |");
    var chart =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(root.resolve("docs/benchmarks/sale.svg").toFile());
    assertThat(chart.getDocumentElement().getTextContent()).contains("A < B & C", "9,000");
  }

  @Test
  void dividesEachRoundByTheBaselines() {
    Result result =
        result(
            Setting.NEAR, row("headroom", 100, 600, 800), row("headroom@baseline", 100, 200, 400));

    assertThat(Tables.withBaseline(result).replaceAll(" +", " "))
        .contains("| headroom | 2 | 1 to 3 |", "geometric mean: 2.");
  }

  @Test
  void nearlyAllDoesNotRoundToAll() {
    assertThat(Figures.of(99.96)).isEqualTo("99.96");
  }

  private static Result result(Setting setting, Row... rows) {
    return new Result(
        "sale", setting, "A < B & C", new Conditions("2 cores", "MySQL", 0, 0), List.of(rows));
  }

  private static Row row(String name, double... rates) {
    return new Row(
        "",
        name,
        DoubleStream.of(rates).mapToObj(rate -> new Sample().put(Metric.RATE, rate)).toList());
  }
}
