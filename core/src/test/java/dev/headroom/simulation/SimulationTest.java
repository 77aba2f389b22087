package dev.headroom.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Operation;
import dev.headroom.internal.schedule.SimulatedNode.Event;
import dev.headroom.simulation.Faults.Fault;
import dev.headroom.simulation.History.Told;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(QuietLog.class)
class SimulationTest {
  @Test
  void promisesHoldThroughEveryKindOfFault() {
    Set<Fault> faults = EnumSet.noneOf(Fault.class);
    Set<Told> answers = EnumSet.noneOf(Told.class);
    Set<Event> events = EnumSet.noneOf(Event.class);
    Set<Operation> entered = EnumSet.noneOf(Operation.class);

    for (long seed = 1; seed <= 15; seed++) {
      History history = Simulation.verified(seed);
      events.addAll(history.events());
      faults.addAll(history.faults());
      history
          .accounts()
          .forEach(account -> account.entries().forEach(entry -> entered.add(entry.operation())));
      history.exchanges().forEach(exchange -> answers.add(exchange.told()));
    }

    assertThat(faults).containsExactly(Fault.values());
    assertThat(events).containsExactly(Event.values());
    assertThat(answers).containsExactly(Told.values());
    assertThat(EnumSet.complementOf(EnumSet.copyOf(entered)))
        .as("not in any history")
        .containsExactly(Operation.EXTEND, Operation.CAPTURE, Operation.REPAIR);
  }

  @ParameterizedTest
  @ValueSource(longs = {101, 102})
  void aSeedAlwaysGivesTheSameHistory(long seed) {
    History first = Simulation.verified(seed);
    History second = Simulation.verified(seed);

    assertThat(second.faults()).isEqualTo(first.faults());
    assertThat(second.exchanges()).isEqualTo(first.exchanges());
    assertThat(second.ledger()).isEqualTo(first.ledger());
    assertThat(second.accounts()).isEqualTo(first.accounts());
  }
}
