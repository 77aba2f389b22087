package dev.headroom.bench.subject;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reconciliation;
import dev.headroom.Stock;
import dev.headroom.bench.builds.Usage;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Callers;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Ids;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Import, reconciliation, sweep and purge, each at two sizes. */
final class UpkeepCases {
  private static final Metric EACH = new Metric("Microseconds an item");
  private static final Metric TOTAL = new Metric("ms in all");
  private static final Duration RETENTION = Duration.ofDays(30);

  private UpkeepCases() {}

  static List<Entry> on(Site site) throws SQLException {
    Sandbox database = site.sandbox();
    Clock lastYear = Clock.offset(Clock.systemUTC(), Duration.ofDays(-365));
    JdbiHeadroom past =
        site.own(
            JdbiHeadroom.builder(database.pool())
                .installSchema()
                .sweeper(false)
                .clock(lastYear)
                .build());
    JdbiHeadroom present =
        site.own(JdbiHeadroom.builder(database.pool()).sweeper(false).retention(RETENTION).build());

    Map<String, Job> jobs = new LinkedHashMap<>();
    jobs.put(
        "importStock",
        (stock, items) ->
            () -> Audited.expect("items imported", items, stock(present, stock, items)));
    jobs.put("reconcile", (stock, items) -> reconcile(present, stock, items));
    jobs.put("sweep", (stock, items) -> sweep(past, present, stock, items));
    jobs.put("purge", (stock, items) -> purge(past, present, stock, items, database));
    List<Entry> entries = new ArrayList<>();
    jobs.forEach(
        (name, job) -> {
          for (int items : List.of(300, 6_000)) {
            String group = name + ", " + Interfaces.count(items, "item");
            entries.add(
                new Entry(group, Usage.OWN.name(), () -> length -> time(job, items, database)));
          }
        });
    return entries;
  }

  /** Sets up, untimed, and returns the work to time. */
  private interface Job {
    Callers.Task prepare(Stock stock, int items) throws Exception;
  }

  private static Sample time(Job job, int items, Sandbox database) throws Exception {
    for (String table : List.of("counter", "ledger", "hold")) {
      database.execute("TRUNCATE TABLE headroom_" + table);
    }
    Callers.Task work =
        job.prepare(Stock.named("stock-" + ThreadLocalRandom.current().nextInt()), items);
    long start = System.nanoTime();
    work.run();
    long nanos = System.nanoTime() - start;
    return new Sample().put(EACH, nanos / 1e3 / items).put(TOTAL, nanos / 1e6);
  }

  @CanIgnoreReturnValue
  private static long stock(Headroom headroom, Stock stock, int items) {
    List<Line> onHand =
        IntStream.range(0, items).mapToObj(item -> stock.counter("sku-" + item).line(5)).toList();
    return headroom.importStock(Ids.next(), onHand, item -> {}, done -> {});
  }

  private static Callers.Task reconcile(Headroom headroom, Stock stock, int items) {
    stock(headroom, stock, items);
    return () -> {
      Reconciliation found = headroom.maintenance().reconcile();
      Audited.expect("counters checked", items, found.checked());
      Audited.expect("counters that drifted", 0, found.drifted());
    };
  }

  private static Callers.Task sweep(Headroom past, Headroom present, Stock stock, int holds) {
    repeat(past, stock, holds, lines -> past.async().reserve(Ids.next(), Write.TTL, lines));
    return () -> {
      int swept =
          IntStream.generate(present.maintenance()::sweep).takeWhile(chunk -> chunk > 0).sum();
      Audited.expect("holds swept", holds, swept);
    };
  }

  private static Callers.Task purge(
      Headroom past, Headroom present, Stock stock, int requests, Sandbox database) {
    repeat(past, stock, requests, lines -> past.async().deduct(Ids.next(), lines));
    return () -> {
      present.maintenance().purge();
      Audited.expect("requests left", 0, LedgerTable.requests(database));
    };
  }

  private static void repeat(
      Headroom headroom,
      Stock stock,
      int times,
      Function<List<Line>, CompletableFuture<Outcome>> write) {
    Counter item = stock.counter("sku");
    headroom.restock(Ids.next(), item.line(times)).orThrow();
    Catalog.await(Stream.generate(() -> write.apply(List.of(item.line(1)))).limit(times));
  }
}
