package dev.headroom.bench.subject;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.StockLevel;
import dev.headroom.Writes;
import dev.headroom.bench.driver.Audited;
import dev.headroom.bench.driver.Entry;
import dev.headroom.bench.driver.Ids;
import dev.headroom.bench.driver.Metric;
import dev.headroom.bench.driver.Sample;
import dev.headroom.bench.rivals.Shelf;
import dev.headroom.bench.rivals.Totals;
import dev.headroom.bench.servers.Site;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Each write, of each size, through each interface. */
final class WriteCases {
  private static final List<Integer> SIZES = List.of(1, 100);
  private static final int ITEMS = 1_000;

  /** Sends all the requests of a turn through one interface. */
  private interface Sender {
    List<Outcome> send(Write write, List<Write.Request> requests) throws SQLException;
  }

  private WriteCases() {}

  static List<Entry> on(Site site) throws SQLException {
    HeadroomCounters counters = HeadroomCounters.open(site, Shelf.ample(ITEMS));
    Map<String, Sender> senders = new LinkedHashMap<>();
    Interfaces.of(site, counters).forEach((name, way) -> senders.put(name, oneByOne(way)));
    senders.put(
        "async",
        (write, requests) ->
            all(requests, request -> write.call(counters.headroom().async(), request)));
    List<Entry> entries = new ArrayList<>();
    for (Write write : Write.values()) {
      for (int size : write.takesOneCounter() ? List.of(1) : SIZES) {
        String group = write.label + ", " + Interfaces.count(size, "line");
        senders.forEach(
            (name, sender) ->
                entries.add(
                    new Entry(
                        group, name, () -> length -> time(counters, write, size, sender, length))));
      }
    }
    return entries;
  }

  private static Sender oneByOne(Interfaces.Way way) {
    return (write, requests) -> {
      List<Outcome> outcomes = new ArrayList<>();
      for (Write.Request request : requests) {
        outcomes.add(way.call(headroom -> write.call(headroom, request)));
      }
      return outcomes;
    };
  }

  private static List<Outcome> all(
      List<Write.Request> requests, Function<Write.Request, CompletableFuture<Outcome>> call) {
    List<CompletableFuture<Outcome>> sent = requests.stream().map(call).toList();
    return sent.stream().map(CompletableFuture::join).toList();
  }

  private static Sample time(
      HeadroomCounters counters, Write write, int size, Sender sender, Duration length)
      throws Exception {
    // A call takes about 3 ms, and 0.1 ms for each line. No two calls share a counter.
    int calls = (int) Math.max(1, Math.min(ITEMS / size, length.toMillis() * 10 / (30 + size)));
    List<Write.Request> requests = prepare(counters.headroom(), write, size, calls);
    Totals before = counters.totals();
    long start = System.nanoTime();
    List<Outcome> outcomes = sender.send(write, requests);
    long nanos = System.nanoTime() - start;
    outcomes.forEach(write::check);
    Totals after = counters.totals();
    Audited.expect(
        "units used", (long) calls * size * write.usedPerLine, after.used() - before.used());
    Audited.expect(
        "ledger rows",
        (long) calls * write.ledgerRows,
        after.ledgerRows().orElseThrow() - before.ledgerRows().orElseThrow());
    if (write.leavesAHold()) {
      // Holds left open would make each later turn a different case.
      all(requests, request -> counters.headroom().async().confirm(request.id()))
          .forEach(Outcome::orThrow);
    }
    return new Sample().put(Metric.MILLIS, nanos / 1e6 / calls);
  }

  private static List<Write.Request> prepare(Headroom headroom, Write write, int size, int calls)
      throws InterruptedException {
    List<Write.Request> requests = new ArrayList<>();
    for (int call = 0; call < calls; call++) {
      List<Counter> items =
          IntStream.range(call * size, (call + 1) * size).mapToObj(Catalog::counter).toList();
      Collection<StockLevel> levels =
          write.before == Write.Before.LEVELS ? headroom.levels(items).values() : List.of();
      requests.add(
          new Write.Request(
              Ids.next(),
              items.stream().map(item -> item.line(write.amount())).toList(),
              levels.stream()
                  .map(level -> level.counted(level.onHand().add(BigDecimal.ONE)))
                  .toList()));
    }
    Writes<CompletableFuture<Outcome>> async = headroom.async();
    List<Outcome> earlier =
        switch (write.before) {
          case NOTHING, LEVELS -> List.of();
          case DEDUCTION -> all(requests, r -> async.deduct(r.id(), twoOfEach(r)));
          case HOLD -> all(requests, r -> async.reserve(r.id(), Write.TTL, twoOfEach(r)));
          case EXPIRED_HOLD ->
              all(requests, r -> async.reserve(r.id(), Duration.ofMillis(1), twoOfEach(r)));
        };
    earlier.forEach(Outcome::orThrow);
    if (write.before == Write.Before.EXPIRED_HOLD) {
      Thread.sleep(2);
      // One sweep may take only a part, and skips what the background sweeper has locked.
      while (headroom.maintenance().sweep() > 0) {
        Thread.sleep(1);
      }
    }
    return requests;
  }

  private static List<Line> twoOfEach(Write.Request request) {
    return request.lines().stream().map(line -> line.counter().line(2)).toList();
  }
}
