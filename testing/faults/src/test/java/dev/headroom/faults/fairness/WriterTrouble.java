package dev.headroom.faults.fairness;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.faults.Answer;
import dev.headroom.faults.Waits;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Trouble from a writer. Every call takes the same item, and the innocent ones must be applied. */
final class WriterTrouble {
  private static final long DELIVERED = 1_000_000;
  private static final Line ITEM = Stock.named("hot").counter("item").line(1);
  private static final BatchWriter<Integer> ORDERS = Orders::insert;
  private static final int UNKNOWN_BUYER = -1;

  /** Longer than the timeout, so that a queue which never drains shows. */
  private static final int SECONDS = 12;

  private WriterTrouble() {}

  static void oneLockedBuyer(Stage stage) throws SQLException {
    lockedBuyers(stage, 1, 50, 50);
  }

  static void severalLockedBuyers(Stage stage) throws SQLException {
    lockedBuyers(stage, 5, 500, 25);
  }

  /** Of the checkouts, one in {@code every} is for one of the locked buyers. */
  private static void lockedBuyers(Stage stage, int locked, int perSecond, int every)
      throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    try (Statement statement = stage.stranger.transaction.createStatement()) {
      for (int buyer = 0; buyer < locked; buyer++) {
        statement.execute("SELECT id FROM buyer WHERE id = " + buyer + " FOR UPDATE");
      }
    }
    offer(
            stage,
            perSecond,
            n -> {
              if (n % every == 0) {
                stage.trouble(checkout(stage, ORDERS, n / every % locked, n));
              } else {
                stage.innocent(checkout(stage, ORDERS, locked + n % (Orders.BUYERS - locked), n));
              }
            })
        .join();
    expectNoTroubledCallApplied(stage);
    stage.stranger.unlock();
    expectOrders(stage, orders, applied(stage.innocent));
  }

  static void alwaysThrows(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    BatchWriter<Integer> writer =
        (connection, applied) -> {
          throw new IllegalStateException("A bug");
        };
    besidePlainDeductions(stage, orders, writer, 2_000, 50);
    expectNoTroubledCallApplied(stage);
  }

  static void someRowsAreBad(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    offer(
            stage,
            2_000,
            n -> {
              if (n % 20 == 0) {
                stage.trouble(async(stage, ORDERS, UNKNOWN_BUYER, n));
              } else {
                stage.innocent(async(stage, ORDERS, n % Orders.BUYERS, n));
              }
            })
        .join();
    expectNoTroubledCallApplied(stage);
    expectOrders(stage, orders, applied(stage.innocent));
  }

  /** Each plain deduction changes the balance that the writer has read. */
  static void slowAndReadsTheOutcome(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    BatchWriter<Integer> writer =
        (connection, applied) -> {
          Orders.insert(connection, applied, entry -> sold(entry.outcome()) % Orders.BUYERS);
          Waits.pause(Duration.ofMillis(300));
        };
    besidePlainDeductions(stage, orders, writer, 50, 10);
  }

  static void slowStatement(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    BatchWriter<Integer> writer =
        (connection, applied) -> {
          Orders.insert(connection, applied);
          try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT SLEEP(0.3)");
          }
        };
    besidePlainDeductions(stage, orders, writer, 50, 50);
  }

  /** The value comes every four seconds, as from a buyer who tries again. */
  static void hangsForOneValue(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.ofBuyers(stage));
    CompletableFuture<Void> end = new CompletableFuture<>();
    BatchWriter<Integer> writer =
        (connection, applied) -> {
          Orders.insert(connection, applied);
          if (applied.stream().anyMatch(entry -> entry.value() == 0)) {
            end.join();
          }
        };
    try {
      offer(
              stage,
              50,
              n -> {
                if (n % 200 == 25) {
                  stage.trouble(checkout(stage, writer, 0, n));
                } else {
                  stage.innocent(checkout(stage, writer, 1 + n % (Orders.BUYERS - 1), n));
                }
              })
          .join();
      expectNoTroubledCallApplied(stage);
      expectOrders(stage, orders, applied(stage.innocent));
    } finally {
      end.complete(null);
    }
  }

  /**
   * Each order is numbered by the balance, as a ticket is. A balance that the other instance has
   * outdated breaks the key, and that is no fault of the call.
   */
  static void uniqueBalanceOnTwoInstances(Stage stage) throws SQLException {
    Orders orders = open(stage, Orders.withUniqueNumbers(stage));
    BatchWriter<Integer> writer =
        (connection, applied) -> Orders.insert(connection, applied, entry -> sold(entry.outcome()));
    LongAdder agreed = new LongAdder();
    try (JdbiHeadroom second = JdbiHeadroom.builder(stage.stranger.url).build()) {
      List<Headroom> instances = List.of(stage.headroom, second);
      IntConsumer call =
          n ->
              stage.innocent(
                  () ->
                      instances
                          .get(n % 2)
                          .with(writer, n)
                          .async()
                          .deduct(Integer.toString(n), ITEM)
                          .thenAccept(outcome -> agreed.add(n * sold(outcome))));
      offer(stage, 500, call).join();
      long applied = applied(stage.innocent);
      expectOrders(stage, orders, applied);
      stage.softly.assertThat(orders.select("MAX(number)")).as("last number").isEqualTo(applied);
      stage
          .softly
          .assertThat(orders.select("SUM(CAST(id AS SIGNED) * number)"))
          .as("checksum of the numbers stored, against those that the callers got")
          .isEqualTo(agreed.sum());
    }
  }

  private static Orders open(Stage stage, Orders orders) {
    stage.headroom.restock("delivery", ITEM.counter().line(DELIVERED)).orThrow();
    stage.startOthers();
    return orders;
  }

  private static void besidePlainDeductions(
      Stage stage,
      Orders orders,
      BatchWriter<Integer> writer,
      int withWriterPerSecond,
      int plainPerSecond)
      throws SQLException {
    CompletableFuture.allOf(
            offer(
                stage,
                withWriterPerSecond,
                n -> stage.trouble(async(stage, writer, n % Orders.BUYERS, n))),
            offer(
                stage,
                plainPerSecond,
                n -> stage.innocent(eitherWay(stage, stage.headroom, "plain-" + n, n))))
        .join();
    expectOrders(stage, orders, applied(stage.troubled));
  }

  /** Makes calls at a fixed rate, whatever becomes of the earlier ones. */
  private static CompletableFuture<Void> offer(Stage stage, int perSecond, IntConsumer call) {
    return CompletableFuture.runAsync(
        () -> {
          long start = System.nanoTime();
          for (int n = 0; n < perSecond * SECONDS; n++) {
            Waits.pauseUntil(start + Duration.ofSeconds(n).toNanos() / perSecond);
            call.accept(n);
          }
        },
        stage.threads);
  }

  /** At thousands a second, blocking calls that queue would need thousands of threads. */
  private static Supplier<CompletableFuture<?>> async(
      Stage stage, BatchWriter<Integer> writer, int buyer, int n) {
    return () -> stage.headroom.with(writer, buyer).async().deduct("order-" + n, ITEM);
  }

  private static Supplier<CompletableFuture<?>> checkout(
      Stage stage, BatchWriter<Integer> writer, int buyer, int n) {
    return eitherWay(stage, stage.headroom.with(writer, buyer), "order-" + n, n);
  }

  /** One call in three blocks. */
  private static Supplier<CompletableFuture<?>> eitherWay(
      Stage stage, Headroom view, String id, int n) {
    return n % 3 == 0
        ? () -> CompletableFuture.supplyAsync(() -> view.deduct(id, ITEM), stage.threads)
        : () -> view.async().deduct(id, ITEM);
  }

  private static long sold(Outcome outcome) {
    return outcome.orThrow().movements().get(0).balance().used().longValueExact();
  }

  private static long applied(Calls calls) {
    return calls.await().stream().filter(Answer::succeeded).count();
  }

  private static void expectNoTroubledCallApplied(Stage stage) {
    stage.softly.assertThat(applied(stage.troubled)).as("applied without a row").isZero();
  }

  /** The store must hold what the callers were told, and no more. */
  private static void expectOrders(Stage stage, Orders orders, long expected) throws SQLException {
    long applied = applied(stage.innocent) + applied(stage.troubled);
    long sold = stage.stranger.headroom.balance(ITEM.counter()).used().longValueExact();
    stage.softly.assertThat(sold).as("units sold").isEqualTo(applied);
    stage.softly.assertThat(orders.select("COUNT(*)")).as("orders").isEqualTo(expected);
  }
}
