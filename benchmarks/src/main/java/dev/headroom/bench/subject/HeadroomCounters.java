package dev.headroom.bench.subject;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.bench.builds.Subject;
import dev.headroom.bench.rivals.Answer;
import dev.headroom.bench.rivals.Counters;
import dev.headroom.bench.rivals.Orders;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Totals;
import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import dev.headroom.bench.servers.Site;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Headroom with its default settings, in each of the ways that it can be called. */
final class HeadroomCounters implements Subject.Installed {
  private static final Stock STOCK = Stock.named("warehouse");
  private static final int MAX_BALANCES = 5_000;

  /** Another way to make the call. */
  interface Call {
    Outcome make(String id, List<Line> lines) throws SQLException;
  }

  private final Sandbox database;
  private final JdbiHeadroom headroom;
  private final Orders orders;
  private final LedgerTable ledger;
  private final int shelved;
  private final int itemsPerRead;
  private final IntFunction<Headroom> viewOf;
  private final LongAdder deadlocks = new LongAdder();

  HeadroomCounters(Site site, Shelf shelf, boolean tenantPerItem) throws SQLException {
    database = site.sandbox();
    orders = new Orders(database, shelf);
    HeadroomListener listener =
        new HeadroomListener() {
          @Override
          public void onRetry(RetryCause cause) {
            deadlocks.add(cause == RetryCause.DEADLOCK ? 1 : 0);
          }
        };
    headroom =
        site.own(JdbiHeadroom.builder(database.pool()).installSchema().listener(listener).build());
    ledger = new LedgerTable(database);
    shelved = shelf.items();
    itemsPerRead = tenantPerItem ? 1 : MAX_BALANCES;
    viewOf = item -> tenantPerItem ? headroom.tenant("tenant-" + item) : headroom;
    IntStream.range(0, shelf.items())
        .mapToObj(
            item ->
                viewOf
                    .apply(item)
                    .async()
                    .restock("delivery-" + item, counter(item).line(shelf.units())))
        .toList()
        .forEach(restock -> restock.join().orThrow());
  }

  static HeadroomCounters open(Site site, Shelf shelf) throws SQLException {
    return new HeadroomCounters(site, shelf, false);
  }

  static Counter counter(int item) {
    return STOCK.counter("sku-" + item);
  }

  @Override
  public Sandbox database() {
    return database;
  }

  JdbiHeadroom headroom() {
    return headroom;
  }

  static List<Line> lines(int[] items) {
    List<Line> lines = new ArrayList<>(items.length);
    for (int item : items) {
      lines.add(counter(item).line(1));
    }
    return lines;
  }

  @Override
  public Answer deduct(String id, int[] items) {
    return Answer.of(viewOf.apply(items[0]).deduct(id, lines(items)).isApplied());
  }

  @Override
  public CompletableFuture<Answer> deductAsync(String id, int[] items) {
    return viewOf
        .apply(items[0])
        .async()
        .deduct(id, lines(items))
        .thenApply(outcome -> Answer.of(outcome.isApplied()));
  }

  Outcome deductJoined(String id, List<Line> lines) throws SQLException {
    return Jdbc.transaction(
        database.pool(),
        connection -> {
          orders.write(connection, id);
          return headroom.in(connection).deduct(id, lines).orThrow();
        });
  }

  Outcome reserveThenConfirm(String id, List<Line> lines) throws SQLException {
    headroom.reserve(id, Duration.ofMinutes(10), lines).orThrow();
    return Jdbc.transaction(
        database.pool(),
        connection -> {
          orders.write(connection, id);
          return headroom.in(connection).confirm(id).orThrow();
        });
  }

  Counters calling(Call call) {
    return new Counters() {
      @Override
      public Answer deduct(String id, int[] items) throws SQLException {
        return Answer.of(call.make(id, lines(items)).isApplied());
      }

      @Override
      public Totals totals() throws SQLException {
        return HeadroomCounters.this.totals();
      }
    };
  }

  @Override
  public Totals totals() throws SQLException {
    return totalsOfFirst(shelved);
  }

  Totals totalsOfFirst(int count) throws SQLException {
    long used = 0;
    for (int from = 0; from < count; from += itemsPerRead) {
      List<Counter> counters =
          IntStream.range(from, Math.min(count, from + itemsPerRead))
              .mapToObj(HeadroomCounters::counter)
              .toList();
      for (Balance balance : viewOf.apply(from).balances(counters).values()) {
        used += balance.used().longValueExact();
      }
    }
    return new Totals(used, OptionalLong.of(ledger.requests()), orders.count());
  }

  @Override
  public long deadlocks() {
    return deadlocks.sum();
  }
}
