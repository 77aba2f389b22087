package com.example.flashsale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.flashsale.Order.State;
import com.example.flashsale.Sale.TakeStock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Plays 300 orders for 100 units under each setting, 20 buyers at a time, on the database in
 * SPRING_DATASOURCE_URL or else on H2. Unknown results come in, and abandoned holds expire, only
 * after the crowd has left.
 */
public final class Play {
  private static final int UNITS = 100;
  private static final String ABANDONS = "";
  private static final String ROW = "%-20s%6s%10s%11s%8s%n";

  private Play() {}

  record Result(long sold, long reversals, long unsold) {
    long oversold() {
      return Math.max(0, sold - UNITS);
    }
  }

  public static void main(String[] args) {
    String url = System.getenv().getOrDefault("SPRING_DATASOURCE_URL", "jdbc:h2:mem:play");
    StringBuilder table =
        new StringBuilder(ROW.formatted("take-stock", "sold", "oversold", "reversals", "unsold"));
    for (TakeStock setting : TakeStock.values()) {
      Result r = play(url, setting);
      String name = setting.name().toLowerCase(Locale.ROOT).replace('_', '-');
      table.append(ROW.formatted(name, r.sold(), r.oversold(), r.reversals(), r.unsold()));
    }
    System.out.print(table);
  }

  /** Throws unless the orders, the stock and the gateway's money agree at the end. */
  static Result play(String url, TakeStock setting) {
    String item = "play-" + UUID.randomUUID();
    ExecutorService crowd = Executors.newFixedThreadPool(20);
    try (Shop shop =
        new Shop(
            url,
            "sale.take-stock=" + setting,
            "sale.tick=100ms",
            "sale.items." + item + ".price=10000",
            "sale.items." + item + ".units=" + UNITS)) {
      List<CompletableFuture<Shop.Buyer>> visits = new ArrayList<>();
      for (String card : cards()) {
        Shop.Buyer buyer = shop.buyer(item + "-" + visits.size());
        visits.add(CompletableFuture.supplyAsync(() -> visit(buyer, item, card), crowd));
      }
      List<Shop.Buyer> buyers = visits.stream().map(CompletableFuture::join).toList();
      shop.pass(shop.bean(Sale.class).retryAfter());

      long sold = 0;
      long reversals = 0;
      for (Shop.Buyer buyer : buyers) {
        Order order = settled(buyer);
        assertThat(buyer.charged("o")).isEqualTo(order.state() == State.PAID ? order.amount() : 0);
        sold += order.state() == State.PAID ? 1 : 0;
        reversals += order.state() == State.REVERSED ? 1 : 0;
      }
      shop.pass(shop.bean(Sale.class).hold());
      long unsold = buyers.get(0).available(item);
      assertThat(sold + unsold).as("%d sold and %d unsold", sold, unsold).isEqualTo(UNITS);
      return new Result(sold, reversals, unsold);
    } finally {
      crowd.shutdownNow();
    }
  }

  /** 20% never pay. 10% get no result at first, and half of those turn out to be declined. */
  private static List<String> cards() {
    List<String> cards = new ArrayList<>(Collections.nCopies(210, "good"));
    cards.addAll(Collections.nCopies(60, ABANDONS));
    cards.addAll(Collections.nCopies(15, "silent-good"));
    cards.addAll(Collections.nCopies(15, "silent-bad"));
    Collections.shuffle(cards, new Random(1));
    return cards;
  }

  private static Shop.Buyer visit(Shop.Buyer buyer, String item, String card) {
    Order order = buyer.place("o", Map.of(item, 1), 0);
    if (order.state() == State.PLACED && !card.equals(ABANDONS)) {
      buyer.pay("o", card);
    }
    return buyer;
  }

  private static Order settled(Shop.Buyer buyer) {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(500))
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> buyer.order("o"),
            order -> order.state() != State.PAYING && order.state() != State.REVERSING);
  }
}
