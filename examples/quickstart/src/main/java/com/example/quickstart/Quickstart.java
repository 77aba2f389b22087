package com.example.quickstart;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;

/** A flash sale and a merchant's daily limit, on the database in DATABASE_URL or else on H2. */
public final class Quickstart {
  private static final ZoneId SEOUL = ZoneId.of("Asia/Seoul");
  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Limit CANCELS =
      Limit.named("merchant-cancel").per(Window.day(SEOUL)).of(300_000);

  private Quickstart() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    List<Rush> rushes = run(System.getenv().getOrDefault("DATABASE_URL", "jdbc:h2:mem:quickstart"));
    rushes.forEach(rush -> System.out.println(rush.report()));
    if (!rushes.stream().allMatch(Rush::isExact)) {
      System.exit(1);
    }
  }

  static List<Rush> run(String url) throws InterruptedException, ExecutionException {
    // Only for the demo: a run across midnight would get two days' limits.
    Clock stopped = Clock.fixed(Instant.now(), SEOUL);
    try (JdbiHeadroom database = JdbiHeadroom.builder(url).installSchema().clock(stopped).build()) {
      // A tenant has its own counters and ids, so each run starts from nothing.
      Headroom headroom = database.tenant("quickstart-" + UUID.randomUUID());
      return List.of(flashSale(headroom), dailyLimit(headroom));
    }
  }

  private static Rush flashSale(Headroom headroom) throws InterruptedException, ExecutionException {
    Counter shoes = WAREHOUSE.counter("sku-42");
    headroom.restock("delivery-1", shoes.line(5_000)).orThrow();

    Tally tally = Tally.of(20_000, n -> headroom.deduct("order-" + n, shoes.line(1)));

    return new Rush(
        "Flash sale: 5,000 pairs, 1 an order", 5_000, 1, tally, headroom.balance(shoes));
  }

  private static Rush dailyLimit(Headroom headroom)
      throws InterruptedException, ExecutionException {
    Counter merchant = CANCELS.counter("m-1");

    Tally tally = Tally.of(1_000, n -> headroom.deduct("cancel-" + n, merchant.line(10_000)));

    return new Rush(
        "Daily limit: 300,000 won, 10,000 a cancellation",
        300_000,
        10_000,
        tally,
        headroom.balance(merchant));
  }
}
