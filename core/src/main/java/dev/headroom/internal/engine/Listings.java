package dev.headroom.internal.engine;

import static java.lang.Long.parseLong;
import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.OpenHold;
import dev.headroom.Rejection;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.DetailsFormat;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Periods;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Outcomes;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A counter's holds and rejections, and a family's counters, a page at a time. */
record Listings(Reads reads) {
  private static final int CHUNK = 500;

  /** Enough for one key's present window, and for one more row, which shows the next key. */
  private static final int FEWEST_ROWS = 2;

  /** A request may have half a megabyte. */
  private static final int REQUESTS_AT_ONCE = 32;

  List<OpenHold> openHolds(Counter counter, String after, int max) {
    Cursors.checkMax(max);
    CounterId id = reads.item(Arguments.whole("openHolds", counter), reads.in().time()).id();
    HoldRow first = HoldRow.before(id, reads.now() + 1);
    HoldRow last =
        Cursors.parse(
                after,
                2,
                parts ->
                    new HoldRow(
                        id,
                        HoldRow.OPEN,
                        parseLong(parts[0]),
                        new RequestId(id.tenant(), parts[1]),
                        Micros.NEVER,
                        ZERO,
                        false))
            .filter(row -> row.expiresAt() > reads.now())
            .orElse(first);
    // A hold has a row for each of its lots, so its sum is complete only once a row of the next
    // hold has been read.
    Map<String, OpenHold> holds = new LinkedHashMap<>();
    int chunk = Math.min(max + 1, CHUNK);
    for (boolean more = true; more && holds.size() <= max; ) {
      HoldRow from = last;
      List<HoldRow> rows = reads.read(reader -> reader.scanHolds(from, false, chunk));
      for (HoldRow row : rows) {
        last = row;
        if (row.amount().signum() == 0) {
          continue;
        }
        String cursor = Cursors.of(row.expiresAt(), row.request());
        OpenHold soFar = holds.get(cursor);
        BigDecimal amount = soFar == null ? row.amount() : soFar.amount().add(row.amount());
        holds.put(
            cursor,
            new OpenHold(
                cursor,
                row.request().text(),
                Amounts.plain(amount),
                Micros.orMax(row.expiresAt())));
      }
      more = rows.size() == chunk;
    }
    return holds.values().stream().limit(max).toList();
  }

  List<Rejection> rejections(Counter counter, String after, int max) {
    record Place(long position, long attempt, int index) {}
    Cursors.checkMax(max);
    CounterId series =
        ((DefinedCounter) Arguments.whole("rejections", counter)).series(reads.in().tenant());
    Place place =
        Cursors.parse(
                after,
                3,
                parts ->
                    new Place(parseLong(parts[0]), parseLong(parts[1]), Integer.parseInt(parts[2])))
            .orElse(new Place(Long.MIN_VALUE, 0, 0));
    LedgerKey begun =
        new LedgerKey(LedgerKey.Kind.REJECTIONS, series, place.position, place.attempt);
    LedgerKey last = begun.at(place.position, place.attempt - 1);
    List<Rejection> found = new ArrayList<>();
    for (boolean more = true; more && found.size() < max; ) {
      LedgerKey from = last;
      LedgerRow.Chunk chunk =
          reads.read(reader -> reader.scanLedger(from, false, Math.min(max, CHUNK)));
      List<Candidate> candidates = new ArrayList<>();
      for (LedgerRow row : chunk.rows()) {
        last = row.key();
        List<String> ids = Damage.logging(() -> IndexFormat.rejections(row)).orElse(List.of());
        for (int i = Math.min(ids.size(), last.equals(begun) ? place.index : ids.size()) - 1;
            i >= 0;
            i--) {
          candidates.add(new Candidate(last, i, new RequestId(series.tenant(), ids.get(i))));
        }
      }
      for (int next = 0; next < candidates.size() && found.size() < max; ) {
        int end =
            Math.min(candidates.size(), next + Math.min(REQUESTS_AT_ONCE, max - found.size()));
        found.addAll(lookUp(candidates.subList(next, end)));
        next = end;
      }
      more = !chunk.isLast();
    }
    return found;
  }

  /** An id in a row of the index of rejections. */
  private record Candidate(LedgerKey row, int index, RequestId id) {
    Rejection rejection(Request request, Verdict.Effect effect) {
      return new Rejection(
          Cursors.of(row.position(), row.attempt(), index),
          id.text(),
          Micros.toInstant(request.createdAt()),
          Outcomes.shortfall(DefinedCounter.ofRecord(effect.counter(), effect.named()), effect),
          Optional.ofNullable(request.call().note()));
    }
  }

  /** Retention may have deleted a request, and its id may have been used again. */
  private List<Rejection> lookUp(List<Candidate> candidates) {
    List<LedgerKey> keys =
        candidates.stream().map(each -> LedgerKey.of(each.id)).distinct().toList();
    Map<RowId, Request> requests = new HashMap<>();
    reads
        .read(reader -> reader.ledgerRows(keys))
        .forEach(
            row ->
                Damage.logging(() -> RequestFormat.decode((LedgerRow.OfRequest) row))
                    .ifPresent(request -> requests.put(row.key().subject(), request)));
    List<Rejection> found = new ArrayList<>();
    for (Candidate each : candidates) {
      Request request = requests.get(each.id);
      if (request != null && request.verdict().token() == each.row.attempt()) {
        request.verdict().effects().stream()
            .filter(effect -> effect.counter().series().equals(each.row.subject()))
            .findFirst()
            .ifPresent(effect -> found.add(each.rejection(request, effect)));
      }
    }
    return found;
  }

  List<StockLevel> counters(CounterFamily family, BigDecimal available, String after, int max) {
    Cursors.checkMax(max);
    BigDecimal most = Amounts.plain("available", requireNonNull(available, "available"));
    String tenant = reads.in().tenant();
    DefinedCounter sample = (DefinedCounter) requireNonNull(family, "family").counter("any");
    String kind = sample.definition().kind();
    CounterId last =
        CounterId.seriesOf(
            tenant, kind, family.name(), Texts.within("after", after, 0, Texts.MAX_BYTES));
    if ((sample.windowUnit().isPresent() || sample.definition().refill() != null)
        && !after.isEmpty()) {
      last = last.inWindow("~", null);
    }
    List<StockLevel> found = new ArrayList<>();
    Deque<Counter> candidates = new ArrayDeque<>();
    Window calendar = sample.definition().calendar();
    int size = calendar == null ? Math.min(Math.max(max, FEWEST_ROWS), CHUNK) : FEWEST_ROWS;
    for (int queries = 1; found.size() < max; queries++) {
      CounterId from = last;
      int wanted = size;
      List<CounterRow> rows =
          reads
              .read(reader -> reader.scanCounters(CounterRow.Range.allAfter(from), wanted))
              .stream()
              .takeWhile(
                  row -> row.id().fullKind().equals(kind) && row.id().name().equals(family.name()))
              .toList();
      rows.stream()
          .filter(row -> isPresent(row, sample) && mayBeAtOrBelow(row, most))
          .filter(row -> Damage.logging(() -> DetailsFormat.decode(row)).isPresent())
          .map(row -> counterOf(row.id(), family))
          .distinct()
          .forEach(candidates::add);
      boolean isEnd = rows.size() < wanted;
      while (found.size() < max
          && candidates.size() >= (isEnd ? 1 : Math.min(max - found.size(), CHUNK))) {
        List<Counter> some =
            Stream.generate(candidates::pop)
                .limit(Math.min(candidates.size(), max - found.size()))
                .toList();

        new Levels(reads)
            .of(reads.items(some, reads.in().time())).values().stream()
                .filter(level -> level.balance().available().compareTo(most) <= 0)
                .forEach(found::add);
      }
      if (isEnd) {
        break;
      }
      last =
          calendar == null ? rows.get(wanted - 1).id() : skipOtherWindows(rows, sample, calendar);
      // Large chunks pay only if each key has few windows. So the size follows the number of keys
      // in the last chunk, and grows slowly to find out whether that has changed.
      long keys = rows.stream().map(row -> row.id().key()).distinct().count();
      size =
          (int) Math.min(CHUNK, Math.max(4 * (keys - 2), FEWEST_ROWS + Math.min(queries / 16, 14)));
    }
    return found;
  }

  /**
   * Returns where the scan continues: just before the last key's present window, or after that key.
   */
  private CounterId skipOtherWindows(
      List<CounterRow> rows, DefinedCounter sample, Window calendar) {
    CounterId last = rows.get(rows.size() - 1).id();
    CounterId series = last.series();
    boolean isDone =
        rows.stream()
            .filter(row -> row.id().series().equals(series))
            .anyMatch(
                row -> isPresent(row, sample) || (!row.isBlank() && row.startsAt() > reads.now()));
    CounterId next =
        series.inWindow(isDone ? "~" : Periods.of(calendar).labelBefore(reads.in().time()), null);
    return next.compareTo(last) > 0 ? next : last;
  }

  private boolean isPresent(CounterRow row, DefinedCounter sample) {
    if (row.id().hasWindows()) {
      return !row.isBlank() && row.startsAt() <= reads.now() && reads.now() < row.resetsAt();
    }
    return !row.isBlank()
        && (!row.id().recoversOverTime()
            || row.id().window().equals(sample.definition().interval()));
  }

  /**
   * Rules out stock from its row alone: without a write, only a lot's expiry can lower it. A limit
   * cannot be ruled out, since its limit source may change at any time.
   */
  private boolean mayBeAtOrBelow(CounterRow row, BigDecimal most) {
    return !row.id().isStock()
        || row.nextDue() <= reads.now()
        || DetailsFormat.mayWithhold(row)
        || row.limit().subtract(row.used()).compareTo(most) <= 0;
  }

  /** Each key may have a billing day of its own, which only its stored row has. */
  private static Counter counterOf(CounterId id, CounterFamily family) {
    DefinedCounter given = (DefinedCounter) family.counter(id.key());
    return given.definition().hasBillingDay() || Definition.of(id).hasBillingDay()
        ? DefinedCounter.of(id)
        : given;
  }
}
