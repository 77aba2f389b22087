package dev.headroom.internal.model;

import static java.math.BigDecimal.ONE;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.RequestId;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CounterIdTest {
  static Stream<Counter> counters() {
    return Stream.concat(
        Stream.of(
            Stock.named("a/b").counter("c"),
            Stock.named("a").counter("b/c"),
            Stock.named("a∕b").counter("c"),
            Stock.named("a␛1b").counter("c"),
            Stock.named("a␛∕b").counter("c"),
            Stock.named("a\0b").counter("c"),
            Stock.named("a␀b").counter("c"),
            Stock.named("a␛2b").counter("c"),
            Stock.named("재".repeat(85)).counter("k".repeat(255)),
            Limit.named("a/b").of(1).counter("c")),
        EnumSet.range(Window.Unit.MINUTE, Window.Unit.YEAR).stream()
            .map(
                unit ->
                    Limit.named("/".repeat(255))
                        .per(new Window(unit, UTC))
                        .of(1)
                        .counter("%".repeat(255))));
  }

  @ParameterizedTest
  @MethodSource("counters")
  void anIdSpellsItsCounter(Counter counter) {
    CounterId series = CounterId.seriesOf("t", counter);
    CounterId id = new CallLine((DefinedCounter) counter, series, ONE, null).at(Instant.EPOCH).id();

    assertThat(DefinedCounter.of(id)).isEqualTo(counter);
    assertThat(id.series()).isEqualTo(series);
    assertThat(id.isStock()).isEqualTo(counter.isStock());
    assertThat(id.hasWindows()).isEqualTo(counter.windowUnit().isPresent());
    assertThat(id.bytes().length).isLessThanOrEqualTo(1_560);
  }

  @Test
  void differentCountersHaveDifferentIds() {
    assertThat(counters().map(counter -> CounterId.seriesOf("", counter))).doesNotHaveDuplicates();
  }

  @Test
  void theTenantAndTheKindOfRowArePartOfTheIdentityAndTheZoneIsNot() {
    String path = "day/spend/u/2030-05-15";

    assertThat((Object) new CounterId("t", path, "UTC"))
        .isEqualTo(new CounterId("t", path, "Asia/Seoul"))
        .isNotEqualTo(new CounterId("u", path, "UTC"))
        .isNotEqualTo(new RequestId("t", path));
  }

  @Test
  void idsSortByTenantAndThenAsABinaryIndexDoes() {
    // As Java strings, the fourth would come before the third.
    List<CounterId> ids =
        List.of(
            new CounterId("", "stock/a/Z", null),
            new CounterId("", "stock/a/a", null),
            new CounterId("", "stock/a/ｚ", null),
            new CounterId("", "stock/a/🛒", null),
            new CounterId("t", "limit/a/a", null));

    assertThat(ids).isSorted();
  }

  @Test
  void aCountersKindTellsItFromOthersOfItsNameAlsoWhenReadBack() {
    Window month = Window.month(ZoneOffset.UTC);
    List<Counter> counters =
        Stream.of(
                Limit.named("a").of(1),
                Limit.named("a").per(month).of(1),
                Limit.named("a").per(month.times(3)).of(1),
                Limit.named("a").per(month.times(3, LocalDate.of(2027, 2, 1))).of(1),
                Limit.named("a").per(Window.rolling(Duration.ofHours(1))).of(1),
                Limit.named("a").of(1).refilling(1, Duration.ofSeconds(30)),
                Limit.named("a").of(1).refilling(1, month.times(3)))
            .map(limit -> limit.counter("k"))
            .toList();

    try (StoreHeadroom headroom = Headroom.inMemory()) {
      headroom.deduct("all", counters.stream().map(counter -> counter.line(1)).toList()).orThrow();
      assertThat(headroom.changes("", 1).get(0).counters())
          .map(Counter::kind)
          .containsExactlyInAnyOrder(
              "limit",
              "month",
              "month*3",
              "month*3@2027-02-01",
              "rolling/PT1H",
              "refill/PT30S",
              "refill/month*3");
    }
  }
}
