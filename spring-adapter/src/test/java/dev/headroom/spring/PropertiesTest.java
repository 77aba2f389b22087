package dev.headroom.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Limit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PropertiesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          timeout            | timeout=1ms
          queue-capacity     | queue-capacity=0
          max-batch-size     | max-batch-size=10001
          max-transactions   | max-transactions=0
          sweep-interval     | sweep-interval=2d
          sweep-chunk        | sweep-chunk=-1
          retention          | retention=30
          install-schema     | install-schema=sometimes
          pool.max-size      | pool.max-size=0
          pool.url           | pool.username=shop
          limits.a.amount    | limits.a.per=day limits.a.zone=UTC
          limits.a.amount    | limits.a.amount=-1
          limits.a.amount    | limits.a.amount=0.000000001
          limits.a.zone      | limits.a.amount=1 limits.a.per=day
          limits.a.zone      | limits.a.amount=1 limits.a.per=day limits.a.zone=Seoul
          limits.a.per       | limits.a.amount=1 limits.a.zone=UTC
          limits.a.per       | limits.a.amount=1 limits.a.zone=UTC limits.a.per=fortnight
          limits.a.pre       | limits.a.amount=1 limits.a.pre=day
          """)
  void aBadValueStopsTheStartAndIsNamed(String property, String settings) {
    String[] properties =
        Stream.of(settings.split(" ")).map("headroom."::concat).toArray(String[]::new);
    assertThatThrownBy(App.embedded().starterOnly().with(properties)::start)
        .hasStackTraceContaining("headroom." + property);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          retention       | 2555                   | a unit that cannot be mistaken
          retention       | 18M                    | a unit that cannot be mistaken
          retention       | 18m                    | a unit that cannot be mistaken
          retention       | P18M                   | a unit that cannot be mistaken
          retention       | ${missing:2555}        | a unit that cannot be mistaken
          timeout         | 10                     | a unit that cannot be mistaken
          timeout         | 1:30                   | a unit that cannot be mistaken
          timeout         | none                   | a unit that cannot be mistaken
          sweep-interval  | 5M                     | a unit that cannot be mistaken
          limits.a.amount | 0100                   | quote it
          limits.a.amount | &shared 0100           | quote it
          limits.a.amount | ${octal}               | quote it
          limits.a.amount | 1:30                   | quote it
          limits.a.amount | 1234567890123456.78901 | quote it
          limits.a.zone   | +10:00                 | quote it
          queue-capacity  | 010                    | quote it
          pool.max-size   | 010                    | quote it
          pool.password   | 0123                   | quote it
          max-batch-size  | 1.9                    | whole number
          """)
  void aValueThatCouldBeMisreadStopsTheStart(String property, String value, String advice)
      throws IOException {
    assertThatThrownBy(withYaml("octal: 0100\nheadroom." + property + ": " + value)::start)
        .rootCause()
        .hasMessageContainingAll("headroom." + property, advice);
  }

  @Test
  void plainValuesMeanWhatTheySay() throws IOException {
    App app =
        withYaml(
            """
            headroom:
              retention: none
              timeout: 2m
              sweep-interval: PT5S
              queue-capacity: 20_000
              limits:
                a: {amount: 19.90, per: day, zone: "+10:00"}
                b: {amount: "0100"}
            """);
    try (ConfigurableApplicationContext context = app.start()) {
      HeadroomProperties properties = context.getBean(HeadroomProperties.class);
      assertThat(properties.retention()).isNull();
      assertThat(properties.timeout()).hasMinutes(2);
      assertThat(properties.sweepInterval()).hasSeconds(5);
      assertThat(properties.queueCapacity()).isEqualTo(20_000);
      assertThat(properties.limits().get("a").amount()).isEqualByComparingTo("19.9");
      assertThat(properties.limits().get("a").zone()).isEqualTo(ZoneOffset.ofHours(10));
      assertThat(properties.limits().get("b").amount()).isEqualByComparingTo("100");
    }
  }

  private App withYaml(String yaml) throws IOException {
    return App.embedded().starterOnly().withFile(folder, "settings.yaml", yaml);
  }

  @Test
  void anUndeclaredLimitIsNamedWithThoseThatExist() {
    Limits limits = new Limits(List.of(Limit.named("daily").of(1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> limits.get("dayly"))
        .withMessageContainingAll("headroom.limits.dayly", "[daily]");
  }

  @Test
  void shipsMetadataForIdes() throws IOException {
    StringBuilder metadata = new StringBuilder();
    for (Resource file :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
      metadata.append(file.getContentAsString(UTF_8));
    }
    assertThat(metadata.toString().lines().filter(line -> line.contains("eadroom")))
        .anyMatch(line -> line.contains("\"headroom.pool.max-size\""))
        .anyMatch(line -> line.contains("When to create Headroom's tables"));
  }
}
