package dev.headroom.bench.subject;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Callers;
import dev.headroom.bench.driver.Ids;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.driver.Turn;
import dev.headroom.bench.report.Figures;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Applies a count of every item that was taken a moment ago, while buyers take random items. */
final class SnapshotCase implements Turn {
  private static final int BUYERS = 4;
  private static final int FIRST_STOCK = 1_000_000;
  private static final int PROGRESS_EVERY = 50_000;

  private final Sandbox database;
  private final JdbiHeadroom headroom;
  private final int items;
  private final Consumer<String> progress;

  SnapshotCase(Site site, int items, Consumer<String> progress) throws SQLException {
    this.database = site.largeSandbox("snapshot");
    this.headroom = site.own(JdbiHeadroom.builder(database.url()).installSchema().build());
    this.items = items;
    this.progress = progress;
    int stocked = (int) database.count("headroom_counter");
    headroom.importStock(
        Ids.next(),
        lines(stocked, FIRST_STOCK),
        item -> {},
        done -> report("imported", stocked + done));
  }

  private Iterable<Line> lines(int from, long onHand) {
    return () ->
        IntStream.range(from, items)
            .mapToObj(item -> Catalog.counter(item).line(onHand))
            .iterator();
  }

  private void report(String what, long done) {
    if (done % PROGRESS_EVERY == 0) {
      progress.accept(
          what + " " + Figures.of((double) done) + " of " + Figures.of(items) + " items");
    }
  }

  @Override
  public Sample take(Duration ignored) throws Exception {
    // More than any item has, so that the snapshot changes them all.
    long counted = database.number("SELECT MAX(limit_amount) FROM headroom_counter") + 1;
    Instant asOf = Instant.now();
    // Headroom follows the database's clock, which it knows only to within a round trip.
    Thread.sleep(100);
    Map<Counter, Integer> sold = new ConcurrentHashMap<>();
    Histogram saleNanos = new ConcurrentHistogram(3);
    AtomicBoolean selling = new AtomicBoolean(true);
    Callers.Task buyer =
        () -> {
          while (selling.get()) {
            Counter item = Catalog.counter(ThreadLocalRandom.current().nextInt(items));
            long asked = System.nanoTime();
            headroom.deduct(Ids.next(), List.of(item.line(1))).orThrow();
            saleNanos.recordValue(System.nanoTime() - asked);
            sold.merge(item, 1, Integer::sum);
          }
        };
    long start = System.nanoTime();
    Callers.run(
        BUYERS,
        () -> {},
        buyer,
        () -> {
          try {
            apply(asOf, counted);
          } finally {
            selling.set(false);
          }
        });
    double seconds = (System.nanoTime() - start) / 1e9;
    verify(counted, sold);
    return new Sample()
        .put(new Metric("Items/s"), items / seconds)
        .put(new Metric("Seconds"), seconds)
        .put(new Metric("Heap limit, MB"), Runtime.getRuntime().maxMemory() / (double) (1 << 20))
        .put(new Metric("Sales meanwhile"), (double) saleNanos.getTotalCount())
        .put(new Metric("p99 of a sale, ms"), saleNanos.getValueAtPercentile(99) / 1e6)
        .put(new Metric("Slowest sale, ms"), saleNanos.getMaxValue() / 1e6);
  }

  private void apply(Instant asOf, long counted) {
    AtomicLong told = new AtomicLong();
    long set =
        headroom.recountAll(
            Ids.next(),
            lines(0, counted),
            asOf,
            stale -> {},
            done -> {
              told.set(done);
              report("recounted", done);
            });
    Audited.expect("items set", items, set);
    Audited.expect("items that progress was told of", items, told.get());
  }

  /** Each item must have the count, less what was sold of it since. */
  private void verify(long counted, Map<Counter, Integer> sold) throws SQLException {
    Audited.expect(
        "items that stand at the count",
        items - sold.size(),
        database.count("headroom_counter WHERE limit_amount - used_amount = " + counted));
    List<Counter> all = List.copyOf(sold.keySet());
    for (int from = 0; from < all.size(); from += 1_000) {
      headroom
          .levels(all.subList(from, Math.min(all.size(), from + 1_000)))
          .forEach(
              (item, level) ->
                  Audited.expect(
                      "units of " + item,
                      counted - sold.getOrDefault(item, 0),
                      level.onHand().longValueExact()));
    }
  }
}
