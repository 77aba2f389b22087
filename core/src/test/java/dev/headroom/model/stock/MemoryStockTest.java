package dev.headroom.model.stock;

import static dev.headroom.model.stock.Action.BEGIN_COUNT;
import static dev.headroom.model.stock.Action.LOOK_BACK;
import static dev.headroom.model.stock.Action.PASS;
import static dev.headroom.model.stock.Action.SWEEP;

import dev.headroom.StoreHeadroom;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.contract.MemoryFixture;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import net.jqwik.api.statistics.Statistics;

class MemoryStockTest extends StockProperties<StoreHeadroom> {
  @Override
  protected JoinableFixture<StoreHeadroom> fixture() {
    return new MemoryFixture();
  }

  @Override
  public int tries() {
    return 200;
  }

  /** Stories in which a call is always refused, or never made, would prove nothing of it. */
  @Override
  protected void checkCoverage(Set<Enum<?>> reached) {
    reached.forEach(Statistics::collect);
    Set<Enum<?>> needed = new HashSet<>(EnumSet.allOf(HardCase.class));
    needed.addAll(EnumSet.complementOf(EnumSet.of(PASS, SWEEP, BEGIN_COUNT, LOOK_BACK)));
    if (!reached.isEmpty()) {
      Statistics.coverage(checker -> needed.forEach(each -> checker.check(each).count(n -> n > 0)));
    }
  }
}
