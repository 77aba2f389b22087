package dev.headroom.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.Stock;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The queue keeps arrival order by what these say. */
class CommandTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Key COUNTER = CounterKeys.series(SHOES);
  private static final Key ID = Key.of("refund");
  private static final Key TARGET = Key.of("order");
  private static final Item LINE = new Item(SHOES, new Charge(COUNTER, BigDecimal.ONE), null, null);
  private static final Command REFUND = new Command(Operation.REFUND, ID, TARGET, List.of(LINE), 0);

  @Test
  void itNamesItsIdItsTargetAndItsCountersAndNothingElse() {
    Set<Key> names = new HashSet<>();
    REFUND.addNamesTo(names);

    assertThat(names)
        .containsExactlyInAnyOrder(ID, TARGET, COUNTER)
        .allMatch(name -> REFUND.namesAny(Set.of(name)));
    assertThat(REFUND.namesAny(Set.of(Key.of("other")))).isFalse();
  }

  @Test
  void onlyDeductionsAndHoldsMayLetTheUpdateDecide() {
    assertThat(Arrays.asList(Operation.values()))
        .filteredOn(operation -> new Command(operation, ID, null, List.of(LINE), 0).onlyTakes())
        .containsExactlyInAnyOrder(Operation.DEDUCT, Operation.RESERVE);
  }
}
