package dev.headroom.bench.subject;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Look-ups in the five views, each of a random one of a thousand counters or requests. */
final class ViewCases {
  private static final int PROBES = 1_000;
  private static final int SALES = 10;
  private static final Metric SLOWEST = new Metric("Slowest, ms");
  private static final Stock SHELF = Stock.named("shelf");
  private static final Limit SPEND = Limit.named("spend").of(100);

  /** A query with the value that it looks for in a probe, and the number of rows that is right. */
  private record LookUp(
      String view, String by, String condition, IntFunction<String> value, int rows) {}

  private ViewCases() {}

  static List<Entry> on(Site site, Sandbox database) throws SQLException {
    store(HeadroomCounters.open(Usage.OWN, site, database, Shelf.ample(1)).headroom());
    String byItem = "counter_name = 'shelf' AND counter_key = ?";
    String byId = "request_id = ?";
    return Stream.of(
            new LookUp(
                "stock", "by counter", "stock_name = 'shelf' AND item_key = ?", ViewCases::key, 1),
            new LookUp(
                "limit",
                "by counter",
                "limit_name = 'spend' AND subject_key = ?",
                ViewCases::key,
                1),
            new LookUp("open_hold", "by counter", byItem, ViewCases::key, 1),
            new LookUp("open_hold", "by request id", byId, probe -> id("hold", probe), 1),
            new LookUp("request", "by request id", byId, probe -> id("hot", probe), 1),
            new LookUp("movement", "by request id", byId, probe -> id("hot", probe), 1),
            new LookUp("movement", "by counter, all 12 rows", byItem, ViewCases::key, SALES + 2),
            new LookUp(
                "movement",
                "by the hot counter, 100 rows",
                "counter_name = 'warehouse' AND counter_key = ? LIMIT 100",
                probe -> Catalog.counter(0).key(),
                100))
        .map(
            lookUp ->
                new Entry(
                    "`headroom_" + lookUp.view() + "` " + lookUp.by(),
                    Usage.OWN.name(),
                    () -> length -> time(database, lookUp, length)))
        .toList();
  }

  private static void store(Headroom headroom) {
    // On a kept database, repeating them would bring their rows into the server's cache.
    if (headroom.request(id("sale-" + (SALES - 1), PROBES - 1)).isPresent()) {
      return;
    }
    AsyncHeadroom async = headroom.async();
    forEachProbe(
        probe -> async.restock(id("delivery", probe), lines(SHELF.counter(key(probe)), 100)));
    forEachProbe(
        probe ->
            async.reserve(
                id("hold", probe), Duration.ofDays(365), lines(SHELF.counter(key(probe)), 1)));
    forEachProbe(probe -> async.deduct(id("spend", probe), lines(SPEND.counter(key(probe)), 1)));
    forEachProbe(probe -> async.deduct(id("hot", probe), lines(Catalog.counter(0), 1)));
    for (int sale = 0; sale < SALES; sale++) {
      String kind = "sale-" + sale;
      forEachProbe(probe -> async.deduct(id(kind, probe), lines(SHELF.counter(key(probe)), 1)));
    }
  }

  private static void forEachProbe(IntFunction<CompletableFuture<Outcome>> write) {
    Catalog.await(IntStream.range(0, PROBES).mapToObj(write));
  }

  private static List<Line> lines(Counter counter, long amount) {
    return List.of(counter.line(amount));
  }

  private static String key(int probe) {
    return "key-" + probe;
  }

  /** Scattered among the ledger's other ids. */
  private static String id(String kind, int probe) {
    return UUID.nameUUIDFromBytes((kind + "/" + probe).getBytes(UTF_8)).toString();
  }

  private static Sample time(Sandbox database, LookUp lookUp, Duration length) throws SQLException {
    String sql =
        "SELECT * FROM headroom_" + lookUp.view() + " WHERE tenant = '' AND " + lookUp.condition();
    LongSummaryStatistics nanos = new LongSummaryStatistics();
    try (Connection connection = database.pool().getConnection();
        PreparedStatement query = connection.prepareStatement(sql)) {
      // Each look-up stands alone, as a report's does.
      connection.setAutoCommit(true);
      query.setQueryTimeout(30);
      do {
        query.setString(1, lookUp.value().apply(ThreadLocalRandom.current().nextInt(PROBES)));
        long start = System.nanoTime();
        long found = count(query);
        nanos.accept(System.nanoTime() - start);
        Audited.expect("rows found", lookUp.rows(), found);
      } while (nanos.getSum() < length.toNanos());
    }
    return new Sample()
        .put(Metric.MILLIS, nanos.getAverage() / 1e6)
        .put(SLOWEST, nanos.getMax() / 1e6);
  }

  private static long count(PreparedStatement query) throws SQLException {
    long found = 0;
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        found++;
      }
    }
    return found;
  }
}
