package dev.headroom.simulation;

import dev.headroom.simulation.Faults.Fault;
import dev.headroom.simulation.History.Told;
import java.util.EnumMap;
import java.util.Map;

/** The long run behind {@code scripts/simulate}. */
public final class Simulate {
  private Simulate() {}

  /** Takes the first seed and the number of seeds. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    int seeds = Integer.parseInt(arguments[1]);
    Map<Told, Long> answers = new EnumMap<>(Told.class);
    Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    long started = System.nanoTime();
    System.out.printf("%,d seeds of %,d calls, from seed %d%n", seeds, Simulation.CALLS, first);
    for (int i = 0; i < seeds; i++) {
      History history = Simulation.verified(first + i);
      history.exchanges().forEach(exchange -> answers.merge(exchange.told(), 1L, Long::sum));
      history.faults().forEach(fault -> faults.merge(fault, 1L, Long::sum));
    }
    System.out.printf(
        "Answers: %s%nFaults: %s%nNo promise was broken (%.0f s)%n",
        answers, faults, (System.nanoTime() - started) / 1e9);
  }
}
