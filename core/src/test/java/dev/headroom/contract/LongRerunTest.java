package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Lot;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The bound of 100,000 changes on a rerun. Only a store in memory gets there quickly. */
class LongRerunTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final int AT_ONCE = 1_000;

  @AutoClose private final StoreHeadroom headroom = Headroom.inMemory();

  @Test
  void aLateCountOfLotsIsRerunUpToTheBoundAndIsStaleBeyondIt() {
    headroom.restock("first", SHOES.lot("B17").line(50_000)).orThrow();
    headroom.restock("second", SHOES.lot("B18").line(60_000)).orThrow();
    StockLevel tooOld = headroom.level(SHOES);
    sell(0, 2);
    StockLevel old = headroom.level(SHOES);
    sell(2, 101);

    assertThat(headroom.recount("too old", tooOld.counted(109_990)))
        .isInstanceOfSatisfying(
            Outcome.Rejected.class, no -> assertThat(no.reason()).isEqualTo(Reason.STALE_LEVEL));
    headroom.recount("old", old.counted(107_995)).orThrow();

    assertThat(headroom.lots(SHOES)).map(Lot::left).map(Number::intValue).containsExactly(8_995);
  }

  private void sell(int fromThousand, int toThousand) {
    for (int thousand = fromThousand; thousand < toThousand; thousand++) {
      IntStream.range(thousand * AT_ONCE, (thousand + 1) * AT_ONCE)
          .mapToObj(i -> headroom.async().deduct("order" + i, SHOES.line(1)))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .forEach(Outcome::orThrow);
    }
  }
}
