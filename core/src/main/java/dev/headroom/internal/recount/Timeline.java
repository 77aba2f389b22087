package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Activity;
import dev.headroom.internal.model.Changes;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.State;
import dev.headroom.internal.stock.Holder;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has happened to an item after one of its versions, in order. */
final class Timeline {
  /** A sale has the position of the entry after it. */
  private static final Comparator<Event> ORDER =
      Comparator.comparingLong(Event::position)
          .thenComparing(event -> event instanceof Event.Movement)
          .thenComparingLong(Event::time);

  final List<Page> pages = new ArrayList<>();
  final List<Event> events = new ArrayList<>();
  final List<Changes> changes = new ArrayList<>();

  /** How the item stood at that version. */
  State start = State.NONE;

  private long startedAt = Long.MIN_VALUE;
  private final Item item;
  private final Map<String, Request> requests;

  /** For each hold, a row that tells its age. */
  private final Map<String, HoldRow> ages = new HashMap<>();

  private Timeline(Item item, Map<String, Request> requests) {
    this.requests = requests;
    this.item = item;
  }

  /** As {@link Activity#startOfRerun}, with the pages that are not yet stored. */
  static long startOfRerun(Item item, long version) {
    long start = Activity.startOfRerun(item.newPages().get(), version);
    return Activity.startOfRerun(item.rows().activity(item.id(), start).pages(), start);
  }

  /** Returns nothing if that is too much, is no longer whole, or has not been read yet. */
  static Optional<Timeline> after(Item item, long version) {
    Activity stored = item.rows().activity(item.id(), version);
    if (stored.pages().isEmpty() && item.now().version() > 0) {
      return Optional.empty();
    }
    Timeline timeline = new Timeline(item, stored.requests());
    timeline.addPages(
        Stream.concat(stored.pages().stream(), item.newPages().get().stream()).toList(), version);
    timeline.addSales(
        Stream.concat(stored.closedRows().stream(), item.newHoldRows().get().stream()).toList(),
        version);
    timeline.events.sort(ORDER);

    return Optional.of(timeline).filter(Timeline::readChanges);
  }

  /** Reads the logged changes up to now. Returns false if some are missing. */
  boolean readChanges() {
    item.inventory().write();
    long last = item.inventory().state(false).changeRows();
    Optional<List<LedgerRow>> rows =
        item.sideRows(
            LongStream.rangeClosed(start.changeRows() + changes.size() + 1, last),
            number -> StockFormat.changesKey(item.id(), number));
    rows.orElse(List.of()).forEach(row -> changes.add(StockFormat.changes(row)));
    return rows.isPresent();
  }

  private void addPages(List<Page> all, long version) {
    for (Page page : all) {
      if (page.version() <= version) {
        start = page.rowState().state();
        startedAt = page.at();
        continue;
      }
      pages.add(page);
      long position = page.position() - Page.MAX_ENTRIES;
      for (Entry entry : page.entries()) {
        long time = entry.operation() == Operation.EXPIRE ? entry.due() : page.at();
        events.add(new Event.Movement(position++, time, entry));
        if (entry.operation() == Operation.RESERVE) {
          ages.put(entry.requestId(), rowOf(entry.requestId(), page.at(), page.position()));
        }
      }
    }
  }

  private void addSales(List<HoldRow> rows, long version) {
    Map<String, List<HoldRow>> closed = new TreeMap<>();
    for (HoldRow row : rows) {
      if (row.closedAt() == HoldRow.OPEN) {
        ages.put(row.request().text(), row);
      } else {
        closed.computeIfAbsent(row.request().text(), id -> new ArrayList<>()).add(row);
      }
    }
    Set<String> open = new HashSet<>();
    for (Holder holder : item.holders().newestFirst()) {
      ages.put(holder.id(), holder.row());
      open.add(holder.id());
    }

    List<Event.Sale> confirms = new ArrayList<>();
    long first = LedgerRow.OfHistory.startOf(version + 1);
    for (List<HoldRow> own : closed.values()) {
      Event.Sale sale = saleOf(own);
      if (sale.position() >= first) {
        events.add(sale);
      } else if (!sale.isPlaced() && sale.time() >= startedAt && !open.contains(sale.hold())) {
        confirms.add(sale);
      }
    }
    place(confirms, first);
  }

  private Event.Sale saleOf(List<HoldRow> rows) {
    HoldRow any = rows.get(0);
    // A store may close an open row in place, and then it keeps the age of its hold.
    long position = any.placedAt() == 0 ? any.placedPage() : 0;
    Request request = request(any.request().text());
    String captured = request == null ? null : request.call().original();
    Charge asked =
        captured == null ? null : Charge.byCounter(requireNonNull(request).asked()).get(item.id());
    return new Event.Sale(
        position,
        any.closedAt(),
        position > 0,
        requireNonNullElse(captured, any.request().text()),
        Charge.of(item.id(), rows).allParts(),
        asked == null ? Map.of() : asked.lots());
  }

  /** Puts each confirm before all else of its time, but after its own hold's last step. */
  private void place(List<Event.Sale> confirms, long first) {
    events.sort(ORDER);
    NavigableMap<Long, Long> firstAt = new TreeMap<>();
    Map<String, Long> afterSteps = new HashMap<>();
    long end = first;
    for (Event event : events) {
      end = event.position() + 1;
      if (firstAt.isEmpty() || event.time() > firstAt.lastKey()) {
        firstAt.put(event.time(), event.position());
      }
      if (event instanceof Event.Sale sale) {
        afterSteps.put(sale.hold(), event.position());
      } else if (event instanceof Event.Movement step && step.entry().isOfHolds()) {
        afterSteps.put(step.entry().claimant(), end);
      }
    }
    firstAt.put(Micros.NEVER, end);
    for (Event.Sale sale : confirms) {
      long position =
          Math.max(
              firstAt.ceilingEntry(sale.time()).getValue(),
              afterSteps.getOrDefault(sale.hold(), first));
      events.add(
          new Event.Sale(
              position, sale.time(), false, sale.hold(), sale.units(), sale.namedLots()));
    }
  }

  /** What led to one version of the item. */
  record Transaction(List<Event> events, List<Debt> logged) {
    Transaction() {
      this(new ArrayList<>(1), new ArrayList<>(0));
    }
  }

  /** Returns the events and the logged changes of claims, by the version to which they led. */
  NavigableMap<Long, Transaction> byVersion() {
    NavigableMap<Long, Transaction> all = new TreeMap<>();
    for (Event event : events) {
      long version = LedgerRow.OfHistory.versionAt(event.position());
      all.computeIfAbsent(version, any -> new Transaction()).events.add(event);
    }
    NavigableMap<Long, Long> firstWithRows =
        new TreeMap<>(Map.of(Long.MAX_VALUE, item.now().version() + 1));
    pages.forEach(
        page -> firstWithRows.putIfAbsent(page.rowState().state().changeRows(), page.version()));
    long number = start.changeRows();
    for (Changes row : changes) {
      all.computeIfAbsent(firstWithRows.ceilingEntry(++number).getValue(), any -> new Transaction())
          .logged
          .addAll(row.claims());
    }
    return all;
  }

  /** Returns a row of the hold, for its place among the newest. */
  HoldRow ageOf(String hold) {
    Request request = request(hold);
    return ages.computeIfAbsent(
        hold,
        id ->
            request == null
                ? rowOf(id, 0, 0)
                : rowOf(id, request.createdAt(), request.firstPage(item.id())));
  }

  private @Nullable Request request(String id) {
    Request inBatch = item.requests().apply(new RequestId(item.id().tenant(), id));
    return inBatch != null ? inBatch : requests.get(id);
  }

  private HoldRow rowOf(String hold, long placedAt, long placedPage) {
    RequestId id = new RequestId(item.id().tenant(), hold);
    return new HoldRow(
        item.id(), HoldRow.OPEN, Micros.NEVER, id, 0, ZERO, false, placedAt, placedPage);
  }

  /** Format 2 did not record which lots moved, or which delivery a cancel took back. */
  boolean tellsTooLittle() {
    return pages.stream()
            .anyMatch(page -> !page.parts().isEmpty() && page.rowState().state().equals(State.NONE))
        || events.stream()
            .anyMatch(
                event ->
                    event instanceof Event.Movement movement
                        && movement.cancelsDelivery()
                        && movement.entry().detail() == null);
  }

  Stream<Entry> entries() {
    return pages.stream().flatMap(page -> page.entries().stream());
  }
}
