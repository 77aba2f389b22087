package dev.headroom.docs.recipes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.RejectedException;
import dev.headroom.RequestConflictException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The recipes that rest on a transaction, on a real server. */
class JoinedRecipesTest {
  private static final String URL = TestServer.primary().newDatabase();
  private static final Counter SHOES = QuantityColumn.WAREHOUSE.counter("shoes");
  private static final Counter SOCKS = QuantityColumn.WAREHOUSE.counter("socks");
  private static final int THREADS = 6;

  private final JdbiHeadroom instance = JdbiHeadroom.builder(URL).installSchema().build();
  private final JdbiHeadroom headroom = instance.tenant(UUID.randomUUID().toString());
  private final PaidOrder order = new PaidOrder(headroom, "order-1");

  @AfterEach
  void close() {
    instance.close();
  }

  @Test
  void aPaidOrderChangesWhollyAndOnceOrNotAtAll() {
    headroom.restock("delivery", List.of(SHOES.line(3), SOCKS.line(3))).orThrow();
    order.place(List.of(SHOES.line(3))).orThrow();
    List<Line> changed = List.of(SHOES.line(2), SOCKS.line(3));

    assertThatThrownBy(() -> order.change(0, List.of(SOCKS.line(4))))
        .isInstanceOf(RejectedException.class);
    assertThat(available(SHOES)).isZero();
    assertThat(order.change(0, changed).replayed()).isFalse();
    assertThat(order.change(0, changed).replayed()).isTrue();
    assertThat(List.of(available(SHOES), available(SOCKS))).containsExactly(1L, 0L);

    assertThatThrownBy(() -> order.change(7, List.of(SHOES.line(1))))
        .isInstanceOf(IllegalStateException.class);
    headroom.cancel(order.id(1)).orThrow();
    assertThatThrownBy(() -> order.change(1, changed)).isInstanceOf(IllegalStateException.class);
    assertThat(available(SHOES)).isEqualTo(3);
  }

  @Test
  void ofRivalChangesToOneRevisionOneWins() throws Exception {
    headroom.restock("delivery", SHOES.line(100)).orThrow();
    order.place(List.of(SHOES.line(50))).orThrow();

    List<Integer> winners =
        race(
                thread -> {
                  try {
                    order.change(0, List.of(SHOES.line(thread + 1))).orThrow();
                    return thread + 1;
                  } catch (RequestConflictException lost) {
                    return 0;
                  }
                })
            .stream()
            .filter(quantity -> quantity > 0)
            .toList();

    assertThat(winners).containsExactly(100 - (int) available(SHOES));
  }

  @Test
  void salesGoOnWhileTheColumnMovesAndEveryUnitIsSoldOnce() throws Exception {
    Jdbi.create(URL)
        .useHandle(
            handle -> {
              handle.execute(
                  "CREATE TABLE product (sku VARCHAR(20) PRIMARY KEY, quantity BIGINT NOT NULL, moved BOOLEAN NOT NULL)");
              handle.execute("INSERT INTO product VALUES ('shoes', 60, FALSE)");
            });

    List<Integer> sold =
        race(
            thread -> {
              for (int sales = 0; ; sales++) {
                String orderId = thread + "/" + sales;
                if (sales == 3) {
                  headroom.inTransaction(
                      (connection, joined) -> {
                        new QuantityColumn(connection, joined).move("shoes");
                        return true;
                      });
                }
                if (!headroom.inTransaction(
                    (connection, joined) ->
                        new QuantityColumn(connection, joined).sell(orderId, "shoes", 1))) {
                  assertThat(available(SHOES)).as("left at a refusal").isZero();
                  return sales;
                }
              }
            });

    assertThat(sold.stream().mapToInt(Integer::intValue).sum()).isEqualTo(60);
    assertThat(headroom.balance(SHOES).used().intValue()).isBetween(60 - 3 * THREADS, 57);
  }

  private long available(Counter counter) {
    return headroom.balance(counter).available().longValueExact();
  }

  private interface Runner {
    int run(int thread) throws SQLException;
  }

  private static List<Integer> race(Runner runner) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      List<Callable<Integer>> runs =
          IntStream.range(0, THREADS)
              .<Callable<Integer>>mapToObj(thread -> () -> runner.run(thread))
              .toList();
      List<Integer> results = new ArrayList<>();
      for (Future<Integer> result : pool.invokeAll(runs)) {
        results.add(result.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }
}
