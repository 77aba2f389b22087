package dev.headroom.docs.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Reason;
import dev.headroom.RejectedException;
import dev.headroom.Stock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ShopTest extends Recipe {
  private static final Counter SHOES = Cart.WAREHOUSE.counter("shoes");
  private static final Counter SOCKS = Cart.WAREHOUSE.counter("socks");

  private final Cart cart = new Cart(headroom, "cart-1");

  @Test
  void aCartChangesWhollyOrNotAtAll() {
    fillCart();
    pass(Duration.ofMinutes(10));
    cart.change(1, Map.of("shoes", 1, "socks", 3)).orThrow();
    pass(Duration.ofMinutes(10));

    assertShortOf(SOCKS, cart.change(2, Map.of("shoes", 4, "socks", 6)));
    assertAvailable(SHOES, 4);
    assertAvailable(SOCKS, 2);

    cart.change(3, Map.of("socks", 5)).orThrow();
    assertThat(cart.change(1, Map.of("shoes", 1, "socks", 3)).replayed()).isTrue();
    cart.checkOut().orThrow();
    pass(Duration.ofHours(1));
    assertAvailable(SHOES, 5);
    assertAvailable(SOCKS, 0);
  }

  @Test
  void anEmptiedCartCanBeFilledAgainUntilItIsAbandoned() {
    fillCart();
    cart.change(1, Map.of("shoes", 0)).orThrow();
    assertAvailable(SHOES, 5);
    cart.change(2, Map.of("socks", 1)).orThrow();
    assertAvailable(SOCKS, 4);

    cart.abandon().orThrow();

    assertRejected(Reason.RELEASED, cart.checkOut());
    assertAvailable(SOCKS, 5);
  }

  @Test
  void anIdleCartLetsGoButCanStillCheckOut() {
    fillCart();
    pass(Cart.IDLE);
    assertAvailable(SHOES, 5);
    assertRejected(Reason.EXPIRED, cart.change(1, Map.of("shoes", 1)));

    cart.checkOut().orThrow();

    assertAvailable(SHOES, 3);
  }

  @Test
  void anOrderShipsFromTheNearestWarehousesAndARetryGetsTheSameParcels() {
    Stock busan = Stock.named("busan");
    Counter farShoes = busan.counter("shoes");
    Shipping shipping = new Shipping(headroom, List.of(Cart.WAREHOUSE, busan));
    headroom.restock("delivery", List.of(SHOES.line(2), SOCKS.line(5), farShoes.line(9))).orThrow();
    SortedMap<String, Integer> order = new TreeMap<>(Map.of("shoes", 3, "socks", 1));

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(shipping.place("order-1", order))
          .isEqualTo(
              Map.of(
                  "warehouse",
                  List.of(SHOES.line(2), SOCKS.line(1)),
                  "busan",
                  List.of(farShoes.line(1))));
    }

    order.put("socks", 5);
    assertThatThrownBy(() -> shipping.place("order-2", order))
        .isInstanceOf(RejectedException.class);
    assertAvailable(farShoes, 8);
  }

  @Test
  void lastNightsCountKeepsTodaysSalesAndDeliveries() {
    headroom.restock("delivery-1", List.of(SHOES.line(22), SOCKS.line(20))).orThrow();
    headroom.deduct("not shipped yet", SHOES.line(2)).orThrow();
    pass(Duration.ofHours(6));
    headroom.deduct("order", SHOES.line(3)).orThrow();
    headroom.restock("delivery-2", SHOES.line(10)).orThrow();
    headroom.recount("by hand", headroom.level(SOCKS).counted(7)).orThrow();
    List<ErpCount.Row> rows =
        List.of(
            new ErpCount.Row("shoes", 20, 2),
            new ErpCount.Row("socks", 19, 0),
            new ErpCount.Row("hats", 0, 5));

    for (int run = 0; run < 2; run++) {
      assertThat(new ErpCount(headroom, Cart.WAREHOUSE).apply(START, rows, done -> {}))
          .containsExactly("hats", "socks");
      assertAvailable(SHOES, 25);
      assertAvailable(SOCKS, 7);
    }
  }

  private void fillCart() {
    headroom.restock("delivery-1", List.of(SHOES.line(5), SOCKS.line(5))).orThrow();
    cart.open(Map.of("shoes", 2)).orThrow();
  }
}
