package dev.headroom.micrometer;

import static dev.headroom.micrometer.Prometheus.AFTER_CALLS;
import static dev.headroom.micrometer.Prometheus.BEFORE_ANY_CALL;
import static dev.headroom.micrometer.Prometheus.find;
import static dev.headroom.micrometer.Prometheus.metricsIn;
import static dev.headroom.micrometer.Prometheus.promtool;
import static dev.headroom.micrometer.Prometheus.series;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertRulesTest {
  private static final Path RULES = Path.of("prometheus/headroom-rules.yml");
  private static final Path CASES = Path.of("prometheus/headroom-rules.test.yml");
  private static final Path MANUAL = Path.of("../docs/metrics.md");

  @Test
  void theRulesFireWhenTheyShould() throws Exception {
    assertThat(promtool("", "test", "rules", CASES.toString())).contains("SUCCESS");
  }

  @Test
  void whatTheRulesAndTheirCasesNameIsScraped() throws IOException {
    String cases =
        Files.readString(CASES).replaceAll(",?instance=\"[^\"]+\"", "").replace("{}", "");
    List<String> named =
        find("series: (\\w\\S+)", cases).stream().filter(s -> !s.contains("shop")).toList();

    assertThat(series(AFTER_CALLS)).containsAll(named);
    assertThat(series(BEFORE_ANY_CALL))
        .containsAll(named.stream().filter(s -> !s.contains("operation=")).toList());
    assertThat(metricsIn(cases)).containsAll(metricsIn(Files.readString(RULES)));
  }

  @Test
  void everyAlertHasACaseAndIsInTheManual() throws IOException {
    List<String> alerts = find("- alert: (\\w+)", Files.readString(RULES));

    assertThat(Files.readString(CASES)).contains(alerts);
    assertThat(Files.readString(MANUAL)).contains(alerts);
  }

  @Test
  void aScrapeHoldsNoneOfTheCallersText() {
    assertThat(AFTER_CALLS).contains("reason=\"insufficient\"").doesNotContain("secret");
  }

  @Test
  void aScrapePassesTheLinter() throws Exception {
    String ours = String.join("\n", find("(?m)^((?:# \\w+ )?headroom_.*)", AFTER_CALLS));

    assertThat(promtool(ours + "\n", "check", "metrics")).isBlank();
  }

  @Test
  void theManualListsEveryMetric() throws IOException {
    assertThat(Files.readString(MANUAL))
        .contains(find("# TYPE (headroom_\\w+?)(?:_max)? ", AFTER_CALLS));
  }
}
