package com.example.flashsale;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.flashsale.Shop.Buyer;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;

/** The rate limit and the waiting room, in front of a sale of one pair of shoes. */
class DoorTest {
  private static final String CART = "{\"items\":{\"shoes\":1}}";
  private static Shop shop;

  @BeforeAll
  static void open() {
    shop =
        new Shop(
            TestServer.primary().newDatabase(),
            "sale.tick=1h",
            "sale.take-stock=reserve-at-order",
            "sale.requests-per-minute=10",
            "sale.waiting-room.enabled=true",
            "sale.waiting-room.admit-per-tick=1",
            "sale.items.shoes.units=1",
            "sale.items.socks.units=0");
  }

  @AfterAll
  static void close() {
    shop.close();
  }

  @Test
  void aBuyerWhoHammersGets429AndOthersDoNot() {
    ResponseEntity<?> refused =
        Stream.generate(() -> shop.buyer("bot").get("/points"))
            .limit(100)
            .filter(response -> status(response) != 200)
            .findFirst()
            .orElseThrow();

    assertThat(status(refused)).isEqualTo(429);
    assertThat(Long.parseLong(refused.getHeaders().getFirst("Retry-After"))).isBetween(1L, 7L);
    assertThat(refused.getHeaders().getContentType()).isEqualTo(MediaType.APPLICATION_PROBLEM_JSON);
    assertThat(status(shop.buyer("person").get("/points"))).isEqualTo(200);
  }

  @Test
  void aBadBuyerIs400() {
    assertThat(status(shop.buyer("a/b").get("/points"))).isEqualTo(400);
  }

  @Test
  void theRoomAdmitsInOrderAndClosesAtSellOut() {
    WaitingRoom room = shop.bean(WaitingRoom.class);
    Buyer first = shop.buyer("first");
    Buyer second = shop.buyer("second");
    Buyer third = shop.buyer("third");
    assertThat(Stream.of(first, second, third, first).map(DoorTest::place))
        .containsExactly(1, 2, 3, 1);

    room.advance();
    assertThat(second.put("/orders/a", CART)).isEqualTo(403);
    assertThat(shop.buyer("outsider").put("/orders/a", CART)).isEqualTo(403);
    assertThat(second.put("/orders/a/payment", "{\"card\":\"good\"}")).isEqualTo(404);
    assertThat(first.put("/orders/a", CART)).isEqualTo(200);

    room.advance();
    assertThat(place(second)).as("the line waits while the last pair is held").isEqualTo(1);

    shop.pass(Duration.ofMinutes(11));
    assertThat(first.pay("a", "good").reason()).isEqualTo("EXPIRED");
    room.advance();
    assertThat(second.buy("a", Map.of("shoes", 1), 0, "good").state()).isEqualTo(Order.State.PAID);

    room.advance();
    assertThat(status(third.enter())).isEqualTo(410);
    assertThat(first.put("/orders/b", CART)).isEqualTo(410);
  }

  private static int place(Buyer buyer) {
    return buyer.enter().getBody().get("place").asInt();
  }

  private static int status(ResponseEntity<?> response) {
    return response.getStatusCode().value();
  }
}
