package dev.headroom.micrometer;

import static dev.headroom.micrometer.Prometheus.AFTER_CALLS;
import static dev.headroom.micrometer.Prometheus.metricsIn;
import static dev.headroom.micrometer.Prometheus.promtool;
import static dev.headroom.micrometer.Prometheus.series;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path DASHBOARD = Path.of("grafana/headroom-dashboard.json");
  private static final Pattern LEGEND_LABEL = Pattern.compile("\\{\\{(\\w+)}}");
  private static final String TARGET = "job=\"shop\",instance=\"a\"";

  @Test
  void namesOnlyMetricsThatExistAndShowsEachOfHeadrooms() throws IOException {
    String dashboard = Files.readString(DASHBOARD);
    List<String> scraped = metricsIn(String.join(" ", series(AFTER_CALLS)));

    assertThat(scraped).containsAll(metricsIn(dashboard));
    assertThat(metricsIn(dashboard))
        .containsAll(scraped.stream().filter(name -> name.startsWith("headroom_")).toList());
  }

  /** Prometheus runs each query on the series of a real scrape, all of them rising. */
  @Test
  void everyQueryHasAResultWithTheLabelOfItsLegend(@TempDir Path folder) throws Exception {
    List<Map<String, String>> input = new ArrayList<>();
    for (String series : series(AFTER_CALLS)) {
      String labelled =
          series.contains("{")
              ? series.replace("{", "{" + TARGET + ",")
              : series + "{" + TARGET + "}";
      input.add(Map.of("series", labelled, "values", "1+1x10"));
    }
    List<Map<String, Object>> checks = new ArrayList<>();
    for (JsonNode target : JSON.readTree(DASHBOARD.toFile()).findParents("expr")) {
      checks.add(
          Map.of(
              "expr",
              "count(%s) > bool 0".formatted(resultsWithLegend(target)),
              "eval_time",
              "10m",
              "exp_samples",
              List.of(Map.of("labels", "{}", "value", 1))));
    }
    Path cases = folder.resolve("cases.json");
    JSON.writeValue(
        cases.toFile(),
        Map.of(
            "tests",
            List.of(Map.of("interval", "1m", "input_series", input, "promql_expr_test", checks))));

    assertThat(checks).isNotEmpty();
    assertThat(promtool("", "test", "rules", cases.toString())).contains("SUCCESS");
  }

  private static String resultsWithLegend(JsonNode target) {
    String query =
        target
            .get("expr")
            .asText()
            .replace("$__rate_interval", "5m")
            .replace("$job", "shop")
            .replace("$instance", "a");
    Matcher label = LEGEND_LABEL.matcher(target.get("legendFormat").asText());
    // vector(1) has no labels, so it matches the results that lack this one.
    return label.find() ? "(%s) unless on (%s) vector(1)".formatted(query, label.group(1)) : query;
  }
}
