package dev.headroom.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Limit;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

class PropertiesTest {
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
