package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;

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

/** Twice as many buyers as units, to count oversells and false refusals. */
final class SellOut extends Workload {

  SellOut() {
    super("sell-out", "Through sell-out, 64 blocking callers", NEAR);
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.enter(
        "",
        rival -> turn(bench, rival),
        Usage.OWN,
        Recipe.PLAIN,
        Slots.WAITING,
        Slots.SKIP_LOCKED,
        Redis.LOOSE);
    bench.compare(bench.pace.withWarmupTimes(0.3));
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
