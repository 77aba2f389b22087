package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.ClosedLoop;
import dev.headroom.bench.driver.OpenLoop;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.rivals.Bucket4j;
import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Slots;
import dev.headroom.bench.servers.Setting;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Requests arrive evenly spaced, at rising rates. A contender leaves once it has fallen behind. */
final class Latency extends Workload {
  private static final double KEEPS_UP = 0.8;

  private final Shelf shelf;
  private final List<Integer> rates;
  private final Contender[] contenders;

  private Latency(String name, String title, Shelf shelf, List<Integer> rates, Rival rival) {
    super(name, title, Setting.NEAR);
    this.shelf = shelf;
    this.rates = rates;
    this.contenders = new Contender[] {Usage.OWN, Recipe.PLAIN, rival};
  }

  static Latency ofCheckout() {
    return new Latency(
        "checkout-latency",
        "Checkout at fixed arrival rates",
        Shelf.ample(1).withCheckout(),
        List.of(200, 1_000, 5_000),
        Slots.SKIP_LOCKED);
  }

  static Latency ofOneCounter() {
    return new Latency(
        "latency",
        "One counter at fixed arrival rates",
        Shelf.ample(1),
        List.of(200, 2_000, 10_000),
        Bucket4j.BATCHED);
  }

  @Override
  public void run(Bench bench) throws Exception {
    // The lowest rate alone would leave the code cold.
    bench.enter("", rival -> ClosedLoop.blocking(bench.shared(rival, shelf), 8), contenders);
    bench.warmUp();
    Set<String> behind = new HashSet<>();
    for (int rate : rates) {
      bench.enter(
          Figures.of(rate) + "/s",
          rival -> turn(bench.shared(rival, shelf), rate),
          Stream.of(contenders).filter(c -> !behind.contains(c.name())).toArray(Contender[]::new));
      for (Row row : bench.compare(bench.pace.withTurnsTimes(2).withWarmupTimes(0.1))) {
        if (row.median(OpenLoop.SERVED) < KEEPS_UP * rate) {
          behind.add(row.name());
        }
      }
    }
  }

  private static Turn turn(Audited target, int rate) {
    return length -> {
      Sample sample = OpenLoop.run(target::deduct, rate, length);
      target.verify();
      return sample;
    };
  }
}
