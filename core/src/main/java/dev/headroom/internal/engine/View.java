package dev.headroom.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.headroom.AsyncHeadroom;
import dev.headroom.Balance;
import dev.headroom.CallListener;
import dev.headroom.Change;
import dev.headroom.Claim;
import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.Demand;
import dev.headroom.FoundCounter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.Lot;
import dev.headroom.Maintenance;
import dev.headroom.OpenHold;
import dev.headroom.Outcome;
import dev.headroom.Rejection;
import dev.headroom.RequestRecord;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.Write;
import dev.headroom.internal.Micros;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.limits.CallLimitResolver;
import dev.headroom.internal.maintenance.TenantView;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Command;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One tenant's blocking API, on its own or joined. */
final class View implements TenantView {
  private final Engine engine;
  private final String tenant;
  private final @Nullable Joined joined;

  View(Engine engine, String tenant, @Nullable Joined joined) {
    this.engine = engine;
    this.tenant = tenant;
    this.joined = joined;
  }

  @Override
  public Outcome submit(Write write) {
    long started = System.nanoTime();
    Command command = engine.command(write, tenant, started);

    engine.begin(command, joined == null ? CallListener.Mode.BLOCKING : CallListener.Mode.JOINED);
    return engine.end(
        command,
        () -> joined == null ? engine.commits.run(command) : joined.run(command),
        started,
        joined);
  }

  @Override
  public Headroom with(Runnable work, Consumer<Outcome.Rejected> ifRejected) {
    engine.requireWorkHost();
    return DecoratingView.with(this, work, ifRejected);
  }

  @Override
  public Headroom onItsOwn() {
    return new View(engine, tenant, null);
  }

  private Reads reads() {
    return new Reads(engine, joined, engine.arguments(tenant, System.nanoTime()));
  }

  @Override
  public Balance balance(Counter counter, Instant inWindow) {
    List<Counter> one = List.of(requireNonNull(counter, "counter"));
    Instant time = Micros.checked("inWindow", inWindow);
    Reads reads = reads();
    Definition definition = ((DefinedCounter) counter).definition();
    return definition.calendar() != null
            || (!time.isBefore(reads.in().time()) && definition.interval() == null)
        ? requireNonNull(new Levels(reads).balances(reads.items(one, time)).get(counter))
        : requireNonNull(
                new PastLevels(reads).of(one, time, counter.lotName().isPresent()).get(counter))
            .balance();
  }

  private static boolean hasCalendar(Counter counter) {
    return ((DefinedCounter) counter).definition().calendar() != null;
  }

  @Override
  public Map<Counter, Balance> balances(Collection<Counter> counters) {
    Reads reads = reads();
    return new Levels(reads).balances(reads.items(counters, reads.in().time()));
  }

  @Override
  public Map<Counter, StockLevel> levels(Collection<Counter> counters) {

    Reads reads = reads();
    return new Levels(reads).of(reads.items(counters, reads.in().time()));
  }

  @Override
  public Map<Counter, StockLevel> levels(Collection<Counter> counters, Instant asOf) {
    return new PastLevels(reads()).of(counters, Micros.checked("asOf", asOf), true);
  }

  @Override
  public StockLevel levelWithRows(Counter counter, Instant asOf, List<HoldRow> rows) {
    return requireNonNull(
        new PastLevels(reads(), rows).of(List.of(counter), asOf, true).get(counter));
  }

  @Override
  public List<Lot> lots(Counter counter) {
    return new Levels(reads()).lots(counter);
  }

  @Override
  public List<Claim> claims(Counter lot, String after, int max) {
    return new Claims(reads()).ofLot(lot, after, max);
  }

  @Override
  public List<Shortfall> check(List<? extends Demand> lines) {
    return new Levels(reads()).check(lines);
  }

  @Override
  public Optional<RequestRecord> request(String requestId) {
    return new Requests(reads()).of(requestId);
  }

  @Override
  public List<HistoryEntry> history(Counter counter, long after, int max) {
    if (hasCalendar(requireNonNull(counter, "counter"))
        && !((DefinedCounter) counter).namesWindow()) {
      throw new IllegalArgumentException(
          "Each window of " + counter + " has its own history; pass inWindow");
    }
    return history(counter, Instant.EPOCH, after, max);
  }

  @Override
  public List<HistoryEntry> history(Counter counter, Instant inWindow, long after, int max) {
    Reads reads = reads();
    return new History(reads)
        .of(
            reads.item(Arguments.whole("history", counter), Micros.checked("inWindow", inWindow)),
            after,
            max);
  }

  @Override
  public List<HistoryEntry> recentHistory(Counter counter, long after, int max) {
    Reads reads = reads();
    return new History(reads)
        .newestFirst(
            reads.item(Arguments.whole("recentHistory", counter), reads.in().time()), after, max);
  }

  @Override
  public List<Change> changes(String after, int max) {
    return engine.upkeep.feedOf(tenant).read(after, max);
  }

  @Override
  public String latestCursor() {
    return engine.upkeep.feedOf(tenant).latestCursor();
  }

  @Override
  public AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler) {
    return engine.upkeep.followers().start(engine.upkeep.feedOf(tenant), name, startAfter, handler);
  }

  @Override
  public List<OpenHold> openHolds(Counter counter, String after, int max) {
    return new Listings(reads()).openHolds(counter, after, max);
  }

  @Override
  public List<Rejection> rejections(Counter counter, String after, int max) {
    return new Listings(reads()).rejections(counter, after, max);
  }

  @Override
  public List<StockLevel> listAtOrBelow(
      CounterFamily family, BigDecimal available, String after, int max) {
    Arguments in =
        new Arguments(
            tenant,
            engine.settings.clock().instant(),
            CallLimitResolver.ofListing(engine.limits, tenant));
    return new Listings(new Reads(engine, joined, in)).counters(family, available, after, max);
  }

  @Override
  public List<FoundCounter> search(String name, String keyPrefix, String after, int max) {
    return Search.byPrefix(reads(), name, keyPrefix, after, max);
  }

  @Override
  public List<Counter> counters(String name, String key) {
    return Search.byKey(reads(), name, key);
  }

  @Override
  public long forget(Collection<Counter> counters) {
    if (joined != null) {
      throw new IllegalStateException("forget commits in chunks, and so cannot join a transaction");
    }
    return engine.upkeep.forget(
        tenant,
        Arguments.bounded("counters", counters, 1).stream()
            .map(counter -> ((DefinedCounter) Arguments.whole("forget", counter)).series(tenant))
            .collect(Collectors.toSet()));
  }

  @Override
  public Headroom tenant(String tenant) {
    return new View(engine, TenantNames.stored(tenant), joined);
  }

  @Override
  public AsyncHeadroom async() {
    if (joined != null) {
      throw new IllegalStateException(
          "async() cannot join a transaction; call it on the instance that commits on its own");
    }
    return new AsyncView(engine, tenant);
  }

  @Override
  public Maintenance maintenance() {
    return engine.upkeep;
  }
}
