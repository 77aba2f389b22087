package dev.headroom.model.windows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.StoreHeadroom;
import dev.headroom.Window;
import dev.headroom.contract.MemoryFixture;
import dev.headroom.contract.MutableClock;
import dev.headroom.contract.StoreFixture;
import dev.headroom.internal.memory.MemoryStore;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.CounterStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.PropertyDefaults;

@PropertyDefaults(tries = 60)
class MemoryRollingTest extends RollingProperties<StoreHeadroom> {

  @Override
  protected StoreFixture<StoreHeadroom> fixture() {
    return new MemoryFixture();
  }

  @Example
  void theRowDoesNotGrowWithTheTraffic() {
    // Ten times the traffic adds a digit to each of about a hundred sums.
    assertThat(largestRowAt(2_000)).isLessThan(largestRowAt(200) + 150).isLessThan(3_000);
  }

  /** Returns the size of the row's only part that can grow, over one and a half lengths. */
  private static int largestRowAt(int callsInALength) {
    Duration length = Duration.ofHours(1);
    Counter counter = Limit.named("rate").per(Window.rolling(length)).of(1_000_000).counter("u");
    MutableClock clock = new MutableClock(Instant.parse("2030-05-15T09:00:00Z"));
    CounterStore store = new MemoryStore();
    int largest = 0;
    try (StoreHeadroom headroom =
        StoreHeadroom.builder(store).clock(clock).sweeper(false).build()) {
      for (int i = 0; i < callsInALength * 3 / 2; i++) {
        headroom.joinedTo(store).consume(counter.line(1)).orThrow();
        clock.advance(length.dividedBy(callsInALength));
        List<CounterRow> rows =
            store.read(
                reader ->
                    reader.scanCounters(CounterRow.Range.allAfter(new CounterId("", "", null)), 2));
        assertThat(rows).hasSize(1);
        largest = Math.max(largest, rows.get(0).details().length());
      }
    }
    return largest;
  }
}
