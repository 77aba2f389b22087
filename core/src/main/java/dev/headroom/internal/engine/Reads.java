package dev.headroom.internal.engine;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.HistoryEntry;
import dev.headroom.Line;
import dev.headroom.NotAppliedException;
import dev.headroom.RequestRecord;
import dev.headroom.Rule;
import dev.headroom.Shortfall;
import dev.headroom.StockLevel;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.PageFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.limits.CallQuotes;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Quote;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One question that changes nothing.
 *
 * @param engine whose connections it uses, unless joined
 * @param joined the caller's transaction, if any
 * @param in the call's tenant, time and limits
 */
record Reads(Engine engine, @Nullable Joined joined, Arguments in) {
  private static final int MAX_HISTORY = 10_000;
  private static final int FIRST_PAGES = 16;
  private static final int MAX_PAGES = 512;
  private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LATEST = Instant.parse("9998-12-31T00:00:00Z");

  static Instant checked(Instant inWindow) {
    if (requireNonNull(inWindow, "inWindow").isBefore(EARLIEST) || inWindow.isAfter(LATEST)) {
      throw new IllegalArgumentException(
          "inWindow must be in the years 1 to 9998, not " + inWindow);
    }
    return inWindow;
  }

  private <T> T read(Function<StoreReader, T> reads) {
    return joined == null ? engine.read(reads) : joined.read(reads);
  }

  private Item item(Counter counter, Instant time) {
    return in.item(requireNonNull(counter, "counter").line(ZERO)).at(time);
  }

  /** Returns the levels. Summing open holds costs a row for each, so it is done only if asked. */
  Map<Counter, StockLevel> levels(
      Collection<Counter> counters, @Nullable Instant window, boolean withHeld) {
    List<Item> items =
        Arguments.bounded("counters", counters, 0).stream()
            .map(counter -> item(counter, requireNonNullElse(window, in.time())))
            .toList();
    Map<Counter, StockLevel> levels = new LinkedHashMap<>();
    if (items.isEmpty()) {
      return levels;
    }
    long now = Micros.of(in.time());
    List<CounterId> ids = items.stream().map(Item::id).distinct().sorted().toList();
    Map<CounterId, CounterRow.WithHolds> stored = new HashMap<>();
    read(reader -> reader.countersWithHolds(ids, now, withHeld ? Micros.NEVER : now))
        .forEach(found -> stored.put(found.row().id(), found));
    for (Item item : items) {
      CounterRow.WithHolds found = stored.get(item.id());
      levels.computeIfAbsent(
          item.counter(),
          counter ->
              level(
                  item,
                  found != null
                      ? found
                      : new CounterRow.WithHolds(CounterRow.empty(item.id(), now), ZERO, ZERO),
                  now));
    }
    return levels;
  }

  /** The limit and the end are those that a write would meet, unless the window is over. */
  private StockLevel level(Item item, CounterRow.WithHolds found, long now) {
    CounterRow row = found.row();
    boolean over = row.version() > 0 && item.resetsAt() <= now;
    boolean undefined =
        row.version() > 0 && item.counter().definition().amount() == Definition.Implied.UNKNOWN;
    BigDecimal limit = over || item.counter().isStock() ? row.limit() : limitOn(item, row, now);
    long resetsAt = over || undefined ? row.resetsAt() : item.resetsAt();
    Balance balance =
        new Balance(
            limit, row.used().subtract(found.due()).max(ZERO), Micros.unlessNever(resetsAt));
    return new StockLevel(item.counter(), balance, found.open(), row.revision());
  }

  private BigDecimal limitOn(Item item, CounterRow row, long now) {
    CallQuotes quotes = (CallQuotes) in.quotes();
    Quote quote = quotes.quote(item, now);
    boolean needsAmount = row.version() == 0 && quote.source() == CounterRow.Source.FUNCTION;
    long deadline = System.nanoTime() + engine.settings.timeout().toNanos();
    while (quote.mustAsk(row, now) || (needsAmount && quote.amount() == null)) {
      RuntimeException failure = quote.mayAsk() ? null : quotes.failure(item);
      if (failure != null) {
        throw failure;
      }
      if (System.nanoTime() - deadline > 0) {
        throw new NotAppliedException(
            "Timed out waiting for the limit function of " + item.counter(), null);
      }
      quotes.askAndWait(
          Decision.Question.of(item, quote, row),
          joined != null || engine.settings.callersTransaction().getAsBoolean());
      quote = quotes.quote(item, now);
    }
    if (quote.replaces(row, now)) {
      return requireNonNull(quote.amount());
    }
    return row.version() == 0 ? ZERO : row.limit();
  }

  List<Shortfall> check(List<Line> lines) {
    List<Item> items = in.lines(lines);
    Map<Counter, StockLevel> levels =
        levels(items.stream().<Counter>map(Item::counter).toList(), null, false);
    List<Shortfall> shortfalls = new ArrayList<>();
    for (Item item : items) {
      Balance has = requireNonNull(levels.get(item.counter())).balance();
      if (item.amount().signum() > 0 && !Rule.canDeduct(has.limit(), has.used(), item.amount())) {
        shortfalls.add(
            new Shortfall(item.counter(), item.amount(), has.available(), has.resetsAt()));
      }
    }
    return shortfalls;
  }

  Optional<RequestRecord> request(String requestId) {
    RequestId id = in.id(requestId);
    long now = Micros.of(in.time());
    return read(reader -> reader.request(id).map(RequestFormat::decode))
        .map(
            request ->
                new RequestRecord(
                    requestId,
                    request.operation(),
                    request.stateAt(now),
                    lines(request.asked()),
                    lines(
                        request.standing(now).stream().filter(charge -> !charge.isZero()).toList()),
                    Outcomes.of(request.verdict(), false, List.of()),
                    Optional.ofNullable(request.original()),
                    Micros.toInstant(request.createdAt()),
                    Micros.unlessNever(request.deadline())));
  }

  private static List<Line> lines(List<Charge> charges) {
    return charges.stream()
        .map(charge -> DefinedCounter.of(charge.counter()).line(charge.amount()))
        .toList();
  }

  List<HistoryEntry> history(Counter counter, Instant window, long after, int max) {
    Item item = item(counter, window);
    if (after < 0) {
      throw new IllegalArgumentException("after must be 0 or more, not " + after);
    }
    if (max < 1 || max > MAX_HISTORY) {
      throw new IllegalArgumentException("max must be 1 to 10,000, not " + max);
    }
    List<HistoryEntry> entries = new ArrayList<>();
    // A page holds 1 to 64 entries, so how many are needed is found by doubling.
    long position = after;
    for (int pages = FIRST_PAGES; entries.size() < max; pages = Math.min(2 * pages, MAX_PAGES)) {
      long from = position;
      int wanted = pages;
      List<LedgerRow.OfHistory> rows = read(reader -> reader.pages(item.id(), from, wanted));
      for (int i = 0; i < rows.size() && entries.size() < max; i++) {
        addEntries(PageFormat.decode(rows.get(i)), item.resetsAt(), from, max, entries);
        position = rows.get(i).position();
      }
      if (rows.size() < pages) {
        break;
      }
    }
    return entries;
  }

  private static void addEntries(
      Page page, long resetsAt, long after, int max, List<HistoryEntry> entries) {
    BigDecimal limit = page.limit();
    BigDecimal used = page.used();
    long cursor = page.position() - page.entries().size();
    for (Entry entry : page.entries()) {
      limit = limit.add(entry.limitChange());
      used = used.add(entry.usedChange());
      cursor++;
      if (cursor > after && entries.size() < max) {
        entries.add(
            new HistoryEntry(
                cursor,
                Micros.toInstant(page.at()),
                entry.operation(),
                entry.requestId(),
                Optional.ofNullable(entry.original()),
                entry.usedChange(),
                entry.limitChange(),
                new Balance(limit, used, Micros.unlessNever(resetsAt))));
      }
    }
  }
}
