package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Sandbox;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.RemoteBucketBuilder;
import io.github.bucket4j.distributed.proxy.optimization.Optimization;
import io.github.bucket4j.distributed.proxy.optimization.Optimizations;
import io.github.bucket4j.distributed.serialization.InternalSerializationHelper;
import io.github.bucket4j.mysql.Bucket4jMySQL;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Bucket4j on MySQL, with buckets that do not refill during a run. */
public final class Bucket4j implements Counters {

  /** Bucket4j 8.15 on MySQL, with SELECT FOR UPDATE. */
  public static final Rival PLAIN =
      Rival.besideMySql(
          "bucket4j",
          (site, shelf) -> create(site.sandbox(), shelf, () -> Optimization.NONE_OPTIMIZED));

  /** Bucket4j 8.15 on MySQL, with {@code Optimizations.batching()} and one shared proxy a key. */
  public static final Rival BATCHED =
      Rival.besideMySql(
          "bucket4j-batched",
          (site, shelf) -> create(site.sandbox(), shelf, Optimizations::batching));

  private final Sandbox database;
  private final Shelf shelf;
  private final Supplier<Optimization> optimization;
  private final List<Bucket> buckets = new ArrayList<>();

  private Bucket4j(Sandbox database, Shelf shelf, Supplier<Optimization> optimization) {
    this.database = database;
    this.shelf = shelf;
    this.optimization = optimization;
    BucketConfiguration configuration =
        BucketConfiguration.builder()
            .addLimit(
                limit -> limit.capacity(shelf.units()).refillIntervally(1, Duration.ofDays(365)))
            .build();
    RemoteBucketBuilder<Long> builder =
        Bucket4jMySQL.selectForUpdateBasedBuilder(database.pool())
            .build()
            .builder()
            .withOptimization(optimization.get());
    for (long item = 0; item < shelf.items(); item++) {
      buckets.add(builder.build(item, () -> configuration));
    }
  }

  private static Bucket4j create(Sandbox database, Shelf shelf, Supplier<Optimization> optimization)
      throws SQLException {
    database.execute("CREATE TABLE bucket (id BIGINT PRIMARY KEY, state BLOB)");
    Bucket4j first = new Bucket4j(database, shelf, optimization);
    // Bucket4j stores the first bucket, and copying it spares two commits for each of the others.
    first.buckets.get(0).reset();
    database.insert("bucket", shelf.items() - 1, row -> (row + 1) + ", NULL");
    database.execute(
        "UPDATE bucket b JOIN bucket f ON f.id = 0 SET b.state = f.state WHERE b.id > 0");
    return first;
  }

  @Override
  public Counters anotherInstance() {
    return new Bucket4j(database, shelf, optimization);
  }

  @Override
  public Answer deduct(String id, int[] items) {
    return Answer.of(buckets.get(items[0]).tryConsume(1));
  }

  @Override
  public Totals totals() throws SQLException {
    long used = 0;
    try (Connection connection = database.pool().getConnection();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT state FROM bucket")) {
      while (rows.next()) {
        used +=
            shelf.units()
                - InternalSerializationHelper.deserializeState(rows.getBytes(1))
                    .getAvailableTokens();
      }
    }
    return new Totals(used, OptionalLong.empty(), 0);
  }
}
