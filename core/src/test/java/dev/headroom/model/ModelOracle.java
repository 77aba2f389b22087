package dev.headroom.model;

import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.RequestRecord;
import dev.headroom.StockLevel;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Expects what the {@link Model} says, for the workload's calls as they are. */
final class ModelOracle implements Oracle {
  private final Workload workload;
  private final Model model;

  ModelOracle(Workload workload) {
    this.workload = workload;
    this.model = new Model(workload.definitions);
  }

  @Override
  public Call choose(Call call, RandomGenerator dice) {
    return call;
  }

  @Override
  public void moveTo(Instant now) {
    model.moveTo(now);
  }

  @Override
  public void noteReading(StockLevel level) {
    model.noteReading(level);
  }

  @Override
  public void verify(Call call, Object answer) {
    model.apply(call).verify(answer);
  }

  @Override
  public void verifyLevels(Headroom headroom) {
    Map<Counter, StockLevel> levels = headroom.levels(workload.counters());
    workload.counters().forEach(counter -> verifyLevel(counter, levels.get(counter)));
  }

  private void verifyLevel(Counter counter, StockLevel level) {
    Cell cell = Cell.of(counter, model.books.now);
    assertThat(level.balance()).as("%s", cell).isEqualTo(model.books.balance(cell));
    assertThat(level.held()).as("held of %s", cell).isEqualByComparingTo(model.books.held(cell));
  }

  /** Over all its windows, a counter's {@code used} must be what the ledger says still stands. */
  @Override
  public void verifyLedger(Headroom headroom) {
    List<Line> standing = new ArrayList<>();
    model.books.requests.forEach(
        (id, expected) -> {
          RequestRecord actual = headroom.request(id).orElseThrow();
          assertThat(actual.state()).as("state of %s", id).isEqualTo(expected.state);
          assertThat(Model.summed(actual.standing()))
              .as("standing of %s", id)
              .isEqualTo(Model.byCounter(Model.nonZero(expected.standing())));
          if (expected.takes()) {
            standing.addAll(actual.standing());
          }
        });
    Map<Counter, BigDecimal> used = new HashMap<>();
    for (Cell cell : model.books.limits.keySet()) {
      Balance balance = headroom.balance(cell.counter(), cell.within());
      assertThat(balance).as("%s", cell).isEqualTo(model.books.balance(cell));
      used.merge(cell.counter(), balance.used(), BigDecimal::add);
    }
    Map<Counter, BigDecimal> stands = Model.summed(standing);
    used.forEach(
        (counter, sum) ->
            assertThat(sum)
                .as("used of %s", counter)
                .isEqualByComparingTo(stands.getOrDefault(counter, ZERO)));
  }
}
