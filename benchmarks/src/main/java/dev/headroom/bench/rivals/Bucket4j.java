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

/** Bucket4j on MySQL, with buckets that do not refill during a run. */
public final class Bucket4j implements Counters {
  private static final String LACKS =
      "No ledger: a retry is applied twice. One counter a request, and no part in your transaction.";

  public static final Rival PLAIN =
      new Rival(
          "bucket4j",
          "Bucket4j 8.15 on MySQL, with SELECT FOR UPDATE.",
          LACKS,
          (site, shelf) -> new Bucket4j(site.sandbox(), shelf, Optimization.NONE_OPTIMIZED));

  public static final Rival BATCHED =
      new Rival(
          "bucket4j-batched",
          "Bucket4j 8.15 on MySQL, with `Optimizations.batching()` and one shared proxy a key.",
          LACKS,
          (site, shelf) -> new Bucket4j(site.sandbox(), shelf, Optimizations.batching()));

  private final Sandbox database;
  private final long capacity;
  private final List<Bucket> buckets = new ArrayList<>();

  private Bucket4j(Sandbox database, Shelf shelf, Optimization optimization) throws SQLException {
    this.database = database;
    this.capacity = shelf.units();
    database.execute("CREATE TABLE bucket (id BIGINT PRIMARY KEY, state BLOB)");
    BucketConfiguration configuration =
        BucketConfiguration.builder()
            .addLimit(limit -> limit.capacity(capacity).refillIntervally(1, Duration.ofDays(365)))
            .build();
    RemoteBucketBuilder<Long> builder =
        Bucket4jMySQL.selectForUpdateBasedBuilder(database.pool())
            .build()
            .builder()
            .withOptimization(optimization);
    for (long item = 0; item < shelf.items(); item++) {
      buckets.add(builder.build(item, () -> configuration));
    }
    // Bucket4j stores the first bucket, and copying it spares two commits for each of the others.
    buckets.get(0).reset();
    database.insert("bucket", shelf.items() - 1, row -> (row + 1) + ", NULL");
    database.execute(
        "UPDATE bucket b JOIN bucket f ON f.id = 0 SET b.state = f.state WHERE b.id > 0");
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
            capacity
                - InternalSerializationHelper.deserializeState(rows.getBytes(1))
                    .getAvailableTokens();
      }
    }
    return new Totals(used, OptionalLong.empty(), 0);
  }
}
