package dev.headroom.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AlertRulesTest {
  private static final Path RULES = Path.of("prometheus/headroom-rules.yml");
  private static final Path CASES = Path.of("prometheus/headroom-rules.test.yml");

  private static String promtool;
  private static String beforeAnyCall;
  private static String afterCalls;

  @BeforeAll
  static void scrape() throws Exception {
    promtool = run("", "bash", "../scripts/db", "fetch", "promtool").strip();
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (JdbiHeadroom headroom = start("jdbc:h2:mem:alerts", registry)) {
      beforeAnyCall = registry.scrape();
      JdbiHeadroom tenant = headroom.tenant("secret-tenant");
      Stock stock = Stock.named("secret-name");
      tenant.restock("secret-id", stock.counter("secret-key").line(1)).orThrow();
      assertThat(tenant.deduct("secret-too", stock.counter("secret-key").line(2)).isApplied())
          .isFalse();
      afterCalls = registry.scrape();
    }
  }

  private static JdbiHeadroom start(String url, MeterRegistry registry) {
    // docs:start metrics-listener
    JdbiHeadroom headroom =
        JdbiHeadroom.builder(url).installSchema().listener(new HeadroomMetrics(registry)).build();
    // docs:end
    return headroom;
  }

  @Test
  void theRulesFireWhenTheyShould() throws Exception {
    assertThat(run("", promtool, "test", "rules", CASES.toString())).contains("SUCCESS");
  }

  @Test
  void whatTheRulesAndTheirCasesNameIsScrapedFromTheStart() throws IOException {
    String cases =
        Files.readString(CASES).replaceAll(",?instance=\"[^\"]+\"", "").replace("{}", "");

    assertThat(find("(?m)^(headroom_\\S+) ", beforeAnyCall))
        .containsAll(find("series: (headroom_\\S+)", cases));
    assertThat(find("series: (headroom_\\w+)", cases))
        .containsAll(find("(headroom_\\w+)", Files.readString(RULES)));
  }

  @Test
  void aScrapePassesTheLinterAndHoldsNoneOfTheCallersText() throws Exception {
    run(afterCalls, promtool, "check", "metrics");
    assertThat(afterCalls).contains("reason=\"insufficient\"").doesNotContain("secret");
  }

  @Test
  void theManualListsEveryMetric() throws IOException {
    List<String> names = find("# TYPE (headroom_\\w+?)(?:_max)? ", afterCalls);
    assertThat(Files.readString(Path.of("../docs/metrics.md"))).contains(names);
  }

  private static List<String> find(String regex, String text) {
    List<String> found =
        Pattern.compile(regex).matcher(text).results().map(m -> m.group(1)).toList();
    assertThat(found).as(regex).isNotEmpty();
    return found;
  }

  /** Returns the standard output of a command that must succeed. */
  private static String run(String input, String... command) throws Exception {
    Path errors = Files.createTempFile("headroom-promtool", ".log");
    try {
      Process process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
      try (var in = process.getOutputStream()) {
        in.write(input.getBytes(UTF_8));
      }
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as("%s%s", output, Files.readString(errors)).isZero();
      return output;
    } finally {
      Files.delete(errors);
    }
  }
}
