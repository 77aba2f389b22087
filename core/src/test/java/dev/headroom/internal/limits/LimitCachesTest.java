package dev.headroom.internal.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What is remembered of limits is bounded by its size, and no call depends on there being room. */
class LimitCachesTest {
  private static final String TENANT = "가".repeat(85);
  private static final int KEYS = 5_000;

  private final AtomicInteger runs = new AtomicInteger();
  private final Limit limit =
      Limit.named("n".repeat(255))
          .of(
              counter -> {
                runs.incrementAndGet();
                return 9;
              });
  private final List<Counter> counters =
      IntStream.range(0, KEYS).mapToObj(i -> limit.counter("k".repeat(250) + i)).toList();

  @Test
  void fewerDefinitionsAreKeptOfLongKeys() {
    Definitions definitions = new Definitions();
    counters.forEach(counter -> definitions.remember(TENANT, (DefinedCounter) counter));

    assertThat(counters)
        .map(counter -> DefinedCounter.of(((DefinedCounter) counter).series(TENANT)))
        .map(readBack -> definitions.define(TENANT, readBack).definition().amount())
        .filteredOn(Definition.Lookup.class::isInstance)
        .hasSizeBetween(1_000, 2_000);
  }

  @Test
  void fewerAnswersAreKeptOfLongKeys() {
    try (StoreHeadroom headroom = Headroom.inMemory()) {
      assertThat(headroom.tenant(TENANT).balances(counters)).hasSize(KEYS);
      assertThat(runs.getAndSet(0)).isEqualTo(KEYS);

      assertThat(headroom.tenant(TENANT).balances(counters)).hasSize(KEYS);
      assertThat(runs.get()).isGreaterThan(KEYS - 1_200);
    }
  }

  @Test
  void aCallWithMoreAnswersThanAreKeptAsksForEachOnce() {
    List<Line> lines = counters.stream().map(counter -> counter.line(1)).toList();
    try (StoreHeadroom headroom = Headroom.inMemory()) {
      assertThat(headroom.tenant(TENANT).deduct("first", lines).isApplied()).isTrue();
      assertThat(headroom.tenant(TENANT).deduct("second", lines).isApplied()).isTrue();
      assertThat(headroom.async().deduct("third", lines).join().isApplied()).isTrue();
    }

    assertThat(runs).hasValue(2 * KEYS);
  }
}
