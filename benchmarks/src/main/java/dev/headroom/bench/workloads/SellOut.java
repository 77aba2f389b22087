package dev.headroom.bench.workloads;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.driver.Sale;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.rivals.Recipe;
import dev.headroom.bench.rivals.Redis;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Slots;

final class SellOut extends Workload {
  SellOut() {
    super(
        "sell-out",
        "Through sell-out, 64 blocking callers",
        "In each round, 320 buyers each ask once for one of 160 units. A refusal counts as false if a"
            + " buyer who asked after it got a unit, or if units stayed unsold.",
        4,
        12);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.compare(
        bench.field(Usage.OWN, Recipe.PLAIN, Slots.WAITING, Slots.SKIP_LOCKED, Redis.LOOSE).stream()
            .map(rival -> bench.entry("", rival, () -> turn(bench, rival)))
            .toList());
  }

  private static Turn turn(Bench bench, Rival rival) throws Exception {
    Sale sale = new Sale(rival, bench.site, CALLERS);
    return length -> {
      Sample sample = sale.take(length);
      if (!rival.equals(Redis.LOOSE)) {
        Audited.expect("units oversold", 0, (long) sample.get(Sale.OVERSOLD));
      }
      if (Row.contender(rival.name()).equals(Usage.OWN.name())) {
        Audited.expect("false refusals", 0, (long) sample.get(Sale.FALSE_REFUSALS));
      }
      return sample;
    };
  }
}
