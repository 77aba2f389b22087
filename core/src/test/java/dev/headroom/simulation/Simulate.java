package dev.headroom.simulation;

import dev.headroom.simulation.Faults.Fault;
import dev.headroom.simulation.History.Told;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;

/** The long run behind {@code scripts/simulate}. Seeds share nothing, so they run side by side. */
public final class Simulate {
  private Simulate() {}

  /** Takes the first seed and the number of seeds. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    int seeds = Integer.parseInt(arguments[1]);
    Map<Told, Long> answers = new ConcurrentSkipListMap<>();
    Map<Fault, Long> faults = new ConcurrentSkipListMap<>();
    long started = System.nanoTime();
    System.out.printf("%,d seeds of %,d calls, from seed %d%n", seeds, Simulation.CALLS, first);
    LongStream.range(first, first + seeds)
        .parallel()
        .mapToObj(Simulation::verified)
        .forEach(
            history -> {
              history.exchanges().forEach(sent -> answers.merge(sent.told(), 1L, Long::sum));
              history.faults().forEach(fault -> faults.merge(fault, 1L, Long::sum));
            });
    System.out.printf(
        "Answers: %s%nFaults: %s%nNo promise was broken (%.0f s)%n",
        answers, faults, (System.nanoTime() - started) / 1e9);
  }
}
