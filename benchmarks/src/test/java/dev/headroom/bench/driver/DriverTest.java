package dev.headroom.bench.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.bench.rivals.Answer;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Totals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DriverTest {
  @Test
  void aTurnFailsWhenTheStoreDisagreesWithTheAnswers() throws Exception {
    Duration length = Duration.ofMillis(1);
    ClosedLoop.blocking(store(1, 1), 2).take(length);
    Audited losesUnits = store(0, 1);
    losesUnits.deduct();
    assertThatThrownBy(() -> ClosedLoop.blocking(losesUnits, 2).take(length))
        .hasMessageContaining("units used");
    Audited losesRows = store(1, 0);
    losesRows.deduct();
    assertThatThrownBy(losesRows::verify).hasMessageContaining("ledger rows");
  }

  @Test
  void contendersAlternateAndOnlyAdmitsTheNamedOnes() throws Exception {
    List<String> order = new ArrayList<>();
    List<Entry> entries =
        Stream.of("a", "b", "c")
            .map(
                name ->
                    new Entry(
                        "",
                        name,
                        () ->
                            length -> {
                              order.add(name);
                              return new Sample().put(Metric.RATE, order.size());
                            }))
            .toList();
    Pace pace = new Pace(3, Duration.ofSeconds(1), Duration.ZERO, 0);

    List<Row> rows = new Rounds(Set.of("a", "c"), null, line -> {}).compare(pace, entries);

    assertThat(order).containsExactly("a", "c", "c", "a", "a", "c");
    assertThat(rows).extracting(Row::median).containsExactly(4.0, 3.0);
  }

  @Test
  void onlyABaselineMayLackWhatACaseCalls() throws Exception {
    Turn lacking =
        length -> {
          throw new NoSuchMethodError("consume");
        };
    Pace pace = new Pace(1, Duration.ofMillis(1), Duration.ZERO, 0);
    Rounds rounds = new Rounds(Set.of(), null, line -> {});

    assertThat(rounds.compare(pace, List.of(new Entry("", "headroom@baseline", () -> lacking))))
        .isEmpty();
    assertThatThrownBy(
            () -> rounds.compare(pace, List.of(new Entry("", "headroom", () -> lacking))))
        .hasRootCauseMessage("consume");
  }

  @Test
  void latencyIncludesTheWaitBehindAStall() throws Exception {
    // Every thread stalls once. Most requests then take no time themselves, but start late.
    AtomicLong sent = new AtomicLong();
    Callers.Task request = () -> Thread.sleep(sent.incrementAndGet() <= OpenLoop.THREADS ? 200 : 0);

    Sample sample = OpenLoop.run(request, 20_000, Duration.ofMillis(100));

    assertThat(sample.get(OpenLoop.P50)).isGreaterThan(100);
  }

  @Test
  void aRefusalIsFalseOnlyIfStockWasCertainlyLeft() {
    List<Sale.Attempt> attempts =
        List.of(
            new Sale.Attempt(0, 1, Answer.REJECTED),
            new Sale.Attempt(2, 5, Answer.APPLIED),
            new Sale.Attempt(3, 4, Answer.REJECTED));

    assertThat(Sale.falseRefusals(attempts, 1)).isEqualTo(1);
    assertThat(Sale.falseRefusals(attempts, 2)).isEqualTo(2);
  }

  /** Returns a store that applies everything, and records this much for each request. */
  private static Audited store(int units, int rows) throws Exception {
    AtomicLong calls = new AtomicLong();
    Counters counters =
        new Counters() {
          @Override
          public Answer deduct(String id, int[] items) {
            calls.incrementAndGet();
            return Answer.APPLIED;
          }

          @Override
          public Totals totals() {
            return new Totals(calls.get() * units, OptionalLong.of(calls.get() * rows), 0);
          }
        };
    return new Audited(counters, Shelf.ample(1), () -> new int[1]);
  }
}
