package dev.headroom.internal.engine;

import static java.lang.Long.parseLong;
import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Counter;
import dev.headroom.CounterFamily;
import dev.headroom.OpenHold;
import dev.headroom.Rejection;
import dev.headroom.StockLevel;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Cursors;
import dev.headroom.internal.Micros;
import dev.headroom.internal.Texts;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Definition;
import dev.headroom.internal.model.Request;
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
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A counter's holds and rejections, and a family's counters, a page at a time. */
record Listings(Reads reads) {
  private static final int CHUNK = 500;

  /** A request may have half a megabyte. */
  private static final int REQUESTS_AT_ONCE = 32;

  List<OpenHold> openHolds(Counter counter, String after, int max) {
    Cursors.checkMax(max);
    CounterId id = reads.item(counter, reads.in().time()).id();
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
    // A hold has a row for each of its lots, so it is whole only once the next one has begun.
    Map<String, OpenHold> holds = new LinkedHashMap<>();
    int chunk = Math.min(max + 1, CHUNK);
    for (boolean more = true; more && holds.size() <= max; ) {
      HoldRow from = last;
      List<HoldRow> rows = reads.read(reader -> reader.scanHolds(from, false, chunk));
      for (HoldRow row : rows) {
        String cursor = Cursors.of(row.expiresAt(), row.request());
        OpenHold soFar = holds.get(cursor);
        BigDecimal amount = soFar == null ? row.amount() : soFar.amount().add(row.amount());
        holds.put(
            cursor,
            new OpenHold(
                cursor,
                row.request().text(),
                Amounts.plain(amount),
                Micros.toInstant(row.expiresAt())));
        last = row;
      }
      more = rows.size() == chunk;
    }
    return holds.values().stream().limit(max).toList();
  }

  List<Rejection> rejections(Counter counter, String after, int max) {
    record Place(long position, long attempt, int index) {}
    Cursors.checkMax(max);
    CounterId series =
        ((DefinedCounter) requireNonNull(counter, "counter")).series(reads.in().tenant());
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
      Deque<Candidate> candidates = new ArrayDeque<>();
      for (LedgerRow row : chunk.rows()) {
        last = row.key();
        List<String> ids = IndexFormat.rejections(row);
        for (int i = Math.min(ids.size(), last.equals(begun) ? place.index : ids.size()) - 1;
            i >= 0;
            i--) {
          candidates.add(new Candidate(last, i, new RequestId(series.tenant(), ids.get(i))));
        }
      }
      while (!candidates.isEmpty() && found.size() < max) {
        found.addAll(
            lookUp(
                Stream.generate(candidates::poll)
                    .limit(Math.min(REQUESTS_AT_ONCE, max - found.size()))
                    .takeWhile(Objects::nonNull)
                    .toList()));
      }
      more = !chunk.isLast();
    }
    return found;
  }

  private record Candidate(LedgerKey row, int index, RequestId id) {}

  /** Retention may have deleted a request, and its id may have been used again. */
  private List<Rejection> lookUp(List<Candidate> candidates) {
    List<LedgerKey> keys =
        candidates.stream().map(each -> LedgerKey.of(each.id)).distinct().toList();
    Map<RowId, Request> requests = new HashMap<>();
    reads
        .read(reader -> reader.ledgerRows(keys))
        .forEach(
            row ->
                requests.put(row.key().subject(), RequestFormat.decode((LedgerRow.OfRequest) row)));
    List<Rejection> found = new ArrayList<>();
    for (Candidate each : candidates) {
      Request request = requests.get(each.id);
      if (request != null && request.verdict().token() == each.row.attempt()) {
        request.verdict().effects().stream()
            .filter(effect -> effect.counter().series().equals(each.row.subject()))
            .findFirst()
            .map(
                effect ->
                    Outcomes.shortfall(DefinedCounter.of(effect.counter(), effect.named()), effect))
            .ifPresent(
                shortfall ->
                    found.add(
                        new Rejection(
                            Cursors.of(each.row.position(), each.row.attempt(), each.index),
                            each.id.text(),
                            Micros.toInstant(request.createdAt()),
                            shortfall,
                            Optional.ofNullable(request.call().note()))));
      }
    }
    return found;
  }

  List<StockLevel> counters(CounterFamily family, BigDecimal available, String afterKey, int max) {
    Cursors.checkMax(max);
    BigDecimal most = Amounts.plain("available", requireNonNull(available, "available"));
    String tenant = reads.in().tenant();
    DefinedCounter sample = (DefinedCounter) requireNonNull(family, "family").counter("any");
    String kind = sample.series(tenant).kind();
    CounterId last =
        CounterId.seriesOf(
            tenant, kind, family.name(), Texts.within("afterKey", afterKey, 0, Texts.MAX_BYTES));
    if (sample.windowUnit().isPresent() && !afterKey.isEmpty()) {
      last = last.inWindow("~", null);
    }
    List<StockLevel> found = new ArrayList<>();
    for (boolean more = true; more && found.size() < max; ) {
      CounterId from = last;
      List<CounterRow> rows =
          reads.read(reader -> reader.scanCounters(from, CHUNK)).stream()
              .takeWhile(
                  row -> row.id().kind().equals(kind) && row.id().name().equals(family.name()))
              .toList();
      List<Counter> counters =
          rows.stream()
              .filter(row -> isPresent(row, sample) && mayBeAtOrBelow(row, most))
              .map(row -> counterOf(row.id(), family))
              .distinct()
              .toList();
      for (int next = 0; next < counters.size() && found.size() < max; ) {
        List<Counter> some =
            counters.subList(next, Math.min(counters.size(), next + max - found.size()));
        next += some.size();
        new Levels(reads)
            .of(reads.items(some, reads.in().time()), true).values().stream()
                .filter(level -> level.balance().available().compareTo(most) <= 0)
                .forEach(found::add);
      }
      more = rows.size() == CHUNK;
      last = more ? rows.get(CHUNK - 1).id() : last;
    }
    return found;
  }

  private boolean isPresent(CounterRow row, DefinedCounter sample) {
    if (row.id().hasWindows()) {
      return !row.isBlank() && row.startsAt() <= reads.now() && reads.now() < row.resetsAt();
    }
    return !row.isBlank()
        && (!row.id().isRolling() || row.id().window().equals(sample.series("").window()));
  }

  /**
   * Only a lot's deadline lowers stock without a write. A limit's source may lower it at any time.
   */
  private boolean mayBeAtOrBelow(CounterRow row, BigDecimal most) {
    return !row.id().isStock()
        || row.nextDue() <= reads.now()
        || row.limit().subtract(row.used()).compareTo(most) <= 0;
  }

  /** Each key may have a billing day of its own, which the family does not tell. */
  private static Counter counterOf(CounterId id, CounterFamily family) {
    DefinedCounter given = (DefinedCounter) family.counter(id.key());
    return given.definition().hasBillingDay() || Definition.of(id).hasBillingDay()
        ? DefinedCounter.of(id)
        : given;
  }
}
