package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.CallListener;
import dev.headroom.Counter;
import dev.headroom.HeadroomListener;
import dev.headroom.Lot;
import dev.headroom.Operation;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.StoreHeadroom;
import dev.headroom.internal.memory.MemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The bounds on the changes that are rerun. Only a store in memory gets there quickly. */
class LongRerunTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final int AT_ONCE = 1_000;

  /** The last attempt of each cancel. */
  private final Map<CallListener, Long> batchesOfCancels = new ConcurrentHashMap<>();

  @AutoClose
  private final StoreHeadroom headroom =
      StoreHeadroom.builder(new MemoryStore())
          .timeout(Duration.ofMinutes(1))
          .listener(
              new HeadroomListener() {
                @Override
                public CallListener onCall(Operation operation, CallListener.Mode mode) {
                  return operation == Operation.CANCEL ? new OfACancel() : CallListener.NONE;
                }
              })
          .build();

  private class OfACancel implements CallListener {
    @Override
    public void onAttempt(long batch, int batchSize) {
      batchesOfCancels.put(this, batch);
    }
  }

  /** Together they could outlast the timeout, and would again at each repeat. */
  @Test
  void longRerunsThatArriveTogetherCommitOneByOne() {
    List<String> deliveries = List.of("a", "b", "c", "d");
    deliveries.forEach(id -> headroom.restock(id, SHOES.lot(id).line(10)).orThrow());
    headroom.restock("good", SHOES.lot("good").line(30_000)).orThrow();
    sell(0, 21);

    deliveries.stream()
        .map(headroom.async()::cancel)
        .toList()
        .forEach(cancel -> cancel.join().orThrow());

    assertThat(batchesOfCancels.values()).hasSize(4).doesNotHaveDuplicates();
    assertThat(headroom.lots(SHOES)).map(Lot::left).map(Number::intValue).containsExactly(9_000);
  }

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
