package dev.headroom.faults.fairness;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.faults.Answer;
import dev.headroom.faults.Latencies;
import dev.headroom.faults.Shop;
import dev.headroom.faults.Waits;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Trouble from an application's pool that has no connection left. */
final class PoolTrouble {
  private static final int CONNECTIONS = 4;

  private PoolTrouble() {}

  /** No call can succeed on the empty pool, so the others have the stage's own. */
  static void asyncCallWithALimitFunction(Stage stage) throws SQLException {
    Limit limit = Limit.named("contract").of(counter -> 100L);
    try (SmallPool pool = new SmallPool(stage)) {
      pool.headroom.async().deduct("warm-up", limit.counter("known").line(1)).join().orThrow();
      stage.startOthers();
      pool.takeAll();
      long asked = System.nanoTime();
      Line line = limit.counter("new").line(1);
      CompletableFuture<Duration> blocked =
          CompletableFuture.supplyAsync(
              () -> {
                stage.trouble(() -> pool.headroom.async().deduct("starved", line));
                return Waits.since(asked);
              },
              stage.threads);
      Waits.pause(Duration.ofSeconds(5));
      pool.giveBack();
      stage
          .softly
          .assertThat(blocked.join().toMillis())
          .as("ms until async() returned")
          .isLessThan(Latencies.BOUND);
      stage.troubled.await();
    }
  }

  static void callersHoldEveryConnection(Stage stage) throws SQLException {
    try (SmallPool pool = new SmallPool(stage)) {
      pool.takeAll();
      for (int n = 0; n < CONNECTIONS; n++) {
        String id = "caller-" + n;
        stage.troubleBlocking(() -> pool.headroom.deduct(id, Shop.item(0)));
      }
      stage.softly.assertThat(stage.troubled.await()).noneMatch(Answer::succeeded);
    }
  }

  /** A second Headroom, on a DataSource that the callers share. */
  private static final class SmallPool implements AutoCloseable {
    private final HikariDataSource source = new HikariDataSource();
    private final List<Connection> taken = new ArrayList<>();
    final JdbiHeadroom headroom;

    SmallPool(Stage stage) {
      source.setJdbcUrl(stage.stranger.url);
      source.setMaximumPoolSize(CONNECTIONS);
      headroom = JdbiHeadroom.builder(source).build();
    }

    void takeAll() throws SQLException {
      while (taken.size() < CONNECTIONS) {
        taken.add(source.getConnection());
      }
    }

    void giveBack() throws SQLException {
      for (Connection connection : taken) {
        connection.close();
      }
      taken.clear();
    }

    @Override
    public void close() throws SQLException {
      try (source;
          headroom) {
        giveBack();
      }
    }
  }
}
