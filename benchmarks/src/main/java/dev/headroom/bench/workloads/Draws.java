package dev.headroom.bench.workloads;

import static dev.headroom.bench.servers.Setting.NEAR;
import static dev.headroom.bench.servers.Setting.POSTGRES;

import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Row;
import dev.headroom.bench.rivals.Contender;
import dev.headroom.bench.rivals.Goods;
import dev.headroom.bench.rivals.Rival;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.SqlDraws;
import java.util.List;

/** An order takes from the nearest of three warehouses, and what that lacks from the next. */
final class Draws extends Workload {
  private static final String STOCKED = "all in stock";
  private static final String ONE_EMPTY = "one sold out";

  Draws() {
    super("draws", "A draw on three hot warehouses, 64 blocking callers", NEAR, POSTGRES);
  }

  @Override
  public void run(Bench bench) throws Exception {
    Contender[] contenders = {Usage.OWN, SqlDraws.LOCK_ALL, SqlDraws.NEAREST_FIRST};
    Shelf oneEmpty = Shelf.ample(Goods.WAREHOUSES_ONE_EMPTY, SqlDraws.WAREHOUSES);
    if (bench.wantsEveryone()) {
      bench.enterBlocking(
          STOCKED, Shelf.ample(Goods.WAREHOUSES, SqlDraws.WAREHOUSES), CALLERS, contenders);
    }
    bench.enterBlocking(ONE_EMPTY, oneEmpty, CALLERS, contenders);
    bench.enterOtherInterfaces(ONE_EMPTY, oneEmpty);
    bench.compare();
    for (String group : List.of(STOCKED, ONE_EMPTY)) {
      for (Rival rival : List.of(SqlDraws.LOCK_ALL, SqlDraws.NEAREST_FIRST)) {
        bench.target(NEAR, 25, Row.label(group, Usage.OWN.name()), Row.label(group, rival.name()));
      }
    }
  }
}
