package dev.headroom.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Change;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.StoreHeadroom;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FeedPageTest {
  @Test
  void aPageOfLargeChangesEndsEarlyAndTheNextGoesOn() {
    Stock stock = Stock.named("warehouse");
    List<Line> lines =
        IntStream.range(0, 5_000).mapToObj(i -> stock.counter("sku-" + i).line(1)).toList();
    try (StoreHeadroom headroom = Headroom.inMemory()) {
      IntStream.range(0, 11).forEach(i -> headroom.restock("delivery-" + i, lines).orThrow());

      List<Change> page = headroom.changes("", 100);

      assertThat(page).hasSize(10);
      assertThat(headroom.changes(page.get(9).cursor(), 100))
          .map(Change::requestId)
          .containsExactly("delivery-10");
    }
  }
}
