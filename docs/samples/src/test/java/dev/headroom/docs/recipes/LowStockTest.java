package dev.headroom.docs.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LowStockTest extends Recipe {
  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Counter SHOES = WAREHOUSE.counter("shoes");
  private static final Counter MILK = WAREHOUSE.counter("milk");

  private final List<LowStock.Event> events = new ArrayList<>();

  @Test
  void eachFallToTheThresholdIsOneEventWhateverCausedIt() {
    LowStock lowStock = new LowStock(headroom, WAREHOUSE, n(5), events::add);
    Counter elsewhere = Stock.named("busan").counter("shoes");
    Counter limit = Limit.named("warehouse").of(10).counter("shoes");
    headroom.restock("delivery", List.of(SHOES.line(10), elsewhere.line(10))).orThrow();
    headroom.restock("lot", MILK.line(10), START.plusSeconds(60)).orThrow();
    headroom.deduct("a", List.of(SHOES.line(5), elsewhere.line(9), limit.line(9))).orThrow();
    headroom.deduct("still low", SHOES.line(1)).orThrow();
    String cursor = lowStock.poll("");
    headroom.cancel("a").orThrow();
    headroom.transfer("truck", SHOES.line(7), elsewhere).orThrow();
    pass(Duration.ofMinutes(1));
    headroom.maintenance().sweep();

    String end = lowStock.poll(cursor);

    assertThat(lowStock.poll(end)).isEqualTo(end);
    assertThat(events)
        .extracting(LowStock.Event::sku, LowStock.Event::available)
        .containsExactly(tuple("shoes", n(5)), tuple("shoes", n(2)), tuple("milk", n(0)));
    assertThat(lowStock.poll(cursor)).as("after a crash that lost the cursor").isEqualTo(end);
    assertThat(events.stream().map(LowStock.Event::id).distinct()).hasSize(3);
  }

  @Test
  void aReaderThatRetentionHasPassedIsToldOfAllThatIsLow() {
    try (JdbiHeadroom forgetful =
        JdbiHeadroom.builder("jdbc:h2:mem:low-stock")
            .installSchema()
            .clock(clock)
            .retention(Duration.ofHours(1))
            .build()) {
      LowStock lowStock = new LowStock(forgetful, WAREHOUSE, n(5), events::add);
      forgetful.restock("delivery", List.of(SHOES.line(10), MILK.line(10))).orThrow();
      String cursor = lowStock.poll("");
      forgetful.deduct("missed", SHOES.line(7)).orThrow();
      pass(Duration.ofDays(1));
      forgetful.maintenance().purge();

      cursor = lowStock.poll(cursor);
      forgetful.deduct("seen", MILK.line(6)).orThrow();

      assertThat(lowStock.poll(cursor)).isNotEqualTo(cursor);
      assertThat(events).extracting(LowStock.Event::sku).containsExactly("shoes", "milk");
    }
  }
}
