package dev.headroom.internal.maintenance;

import dev.headroom.internal.Amounts;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Link;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Checks the rows of open holds against their requests, in both directions and without a lock. */
final class HoldAudit {

  private static final int MAX_ROWS = 100_000;

  /** By another node's clock, a hold this near its deadline may be due. */
  private static final long CLOCK_MARGIN = Micros.of(Duration.ofMinutes(1));

  /**
   * One counter's rows that disagree with the ledger.
   *
   * @param stray rows that no request has
   * @param missing rows that a request has, and that neither exist nor have been given back
   */
  record Findings(List<HoldRow> stray, List<HoldRow> missing) {
    static final Findings NONE = new Findings(List.of(), List.of());
  }

  private final Scans scans;
  private final LongSupplier clock;
  private final Map<CounterId, Findings> found = new HashMap<>();
  private int rows;

  private HoldAudit(Scans scans, LongSupplier clock) {
    this.scans = scans;
    this.clock = clock;
  }

  static Map<CounterId, Findings> ofTenant(
      Scans scans, String tenant, LongSupplier clock, Consumer<List<LedgerRow>> alsoVisit) {
    HoldAudit audit = new HoldAudit(scans, clock);
    scans.holds(tenant, audit::checkRows);
    scans.ledger(LedgerKey.Kind.REQUEST, tenant, alsoVisit.andThen(audit::checkRequests));
    return audit.found;
  }

  /** Returns what still holds of earlier findings. */
  static Findings again(Scans scans, CounterId counter, Findings earlier, LongSupplier clock) {
    HoldAudit audit = new HoldAudit(scans, clock);
    earlier.stray.forEach(row -> audit.lookAgain(row, true));
    earlier.missing.forEach(row -> audit.lookAgain(row, false));
    return audit.found.getOrDefault(counter, Findings.NONE);
  }

  private void checkRows(List<HoldRow> chunk) {
    List<HoldRow> open = chunk.stream().filter(row -> row.closedAt() == HoldRow.OPEN).toList();

    Set<HoldRow> unexplained = new HashSet<>(open.stream().map(HoldAudit::plain).toList());
    scans
        .requests(open.stream().map(HoldRow::request))
        .flatMap(row -> rowsOf(List.of(row), false).stream())
        .map(HoldAudit::plain)
        .forEach(unexplained::remove);
    unexplained.stream().sorted(HoldRow.ORDER).forEach(row -> lookAgain(row, true));
  }

  private void checkRequests(List<LedgerRow> chunk) {
    List<HoldRow> expected =
        chunk.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.key().subject(), LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .flatMap(ofRequest -> rowsOf(ofRequest, true).stream())
            .toList();
    if (!expected.isEmpty()) {
      Set<HoldRow> there = stored(expected);
      expected.stream()
          .filter(row -> !there.contains(plain(row)))
          .forEach(row -> lookAgain(row, false));
    }
  }

  /**
   * A request, its links and its rows change in one commit, so the rows are of the same moment if
   * the others stand still round their read.
   */
  private void lookAgain(HoldRow row, boolean isStray) {
    List<LedgerRow> before = recordOf(row.request());

    List<HoldRow> actual = scans.read(reader -> reader.holdRowsLike(List.of(row)));
    boolean isKnown = has(rowsOf(before, !isStray, actual), row);
    boolean exists = has(actual, row);
    boolean excused =
        row.expiresAt() <= clock.getAsLong()
            && (isStray ? outlivedItsRequest(row, before) : lostItsWindow(row));
    if (exists == isStray
        && isKnown != isStray
        && !excused
        && !(isStray && isPartlySwept(row, before, actual))
        && !isDamaged(before)
        && before.equals(recordOf(row.request()))
        && rows++ < MAX_ROWS) {
      Findings findings =
          found.computeIfAbsent(
              row.counter(), id -> new Findings(new ArrayList<>(), new ArrayList<>()));
      (isStray ? findings.stray : findings.missing).add(row);
    }
  }

  /**
   * Retention may delete a request long past its deadline before any sweep, and its id may then be
   * used again. A new hold of the same counter would have given the old row back.
   */
  private boolean outlivedItsRequest(HoldRow row, List<LedgerRow> record) {
    return record.isEmpty()
        || !(record.get(0) instanceof LedgerRow.OfRequest stored)
        || (read(stored).filter(later -> later.createdAt() > row.expiresAt()).isPresent()
            && rowsOf(record, false).stream()
                .noneMatch(other -> other.counter().equals(row.counter())));
  }

  /**
   * The rows that a loss has given a hold are known only by their sum, and a sweep may have stopped
   * among them.
   */
  private boolean isPartlySwept(HoldRow row, List<LedgerRow> record, List<HoldRow> left) {
    List<HoldRow> whole =
        rowsOf(record, false).stream()
            .filter(
                own -> own.counter().equals(row.counter()) && own.expiresAt() == row.expiresAt())
            .toList();
    return row.counter().isStock()
        && givenBack(record, row.expiresAt()).contains(row.counter())
        && sum(left).compareTo(sum(whole)) < 0;
  }

  private static BigDecimal sum(List<HoldRow> rows) {
    return rows.stream().map(HoldRow::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Returns the counters whose history has named the hold since its deadline. */
  private static Set<CounterId> givenBack(List<LedgerRow> record, long deadline) {
    return record.stream()
        .skip(1)
        .filter(links -> links.writtenAt() >= deadline)
        .flatMap(links -> linksIn(links).orElse(List.of()).stream())
        .map(Link::counter)
        .collect(Collectors.toSet());
  }

  /** Retention deletes a finished window, which then has nothing to give back. */
  private boolean lostItsWindow(HoldRow row) {
    return row.counter().hasWindows()
        && scans.read(reader -> reader.counters(List.of(row.counter()))).stream()
            .allMatch(CounterRow::isBlank);
  }

  private List<LedgerRow> recordOf(RequestId id) {
    List<LedgerRow> record = new ArrayList<>();
    scans.ledger(LedgerKey.before(LedgerKey.Kind.REQUEST, id), false, record::addAll);
    return record;
  }

  private static boolean has(List<HoldRow> rows, HoldRow row) {
    return rows.stream().map(HoldAudit::plain).anyMatch(plain(row)::equals);
  }

  private Set<HoldRow> stored(List<HoldRow> rows) {
    List<HoldRow> oneOfEach =
        rows.stream().map(row -> row.of(0, BigDecimal.ZERO, false)).distinct().toList();
    return scans.read(reader -> reader.holdRowsLike(oneOfEach)).stream()
        .map(HoldAudit::plain)
        .collect(Collectors.toSet());
  }

  /** Which row is the first decides no balance, and changes when a counter is forgotten. */
  private static HoldRow plain(HoldRow row) {
    return new HoldRow(
        row.counter(),
        row.closedAt(),
        row.expiresAt(),
        row.request(),
        row.lapsesAt(),
        Amounts.plain(row.amount()),
        false);
  }

  private static boolean isDamaged(List<LedgerRow> record) {
    return record.stream()
        .anyMatch(
            row ->
                (row instanceof LedgerRow.OfRequest request ? read(request) : linksIn(row))
                    .isEmpty());
  }

  private static Optional<Request> read(LedgerRow.OfRequest row) {
    return Damage.ignoring(() -> RequestFormat.decode(row));
  }

  private static Optional<List<Link>> linksIn(LedgerRow row) {
    return Damage.ignoring(() -> IndexFormat.links(row));
  }

  /**
   * Returns the rows that a request may have.
   *
   * @param record its row, and then its links
   * @param onlyCertain whether to leave out those that may have been given back
   */
  private List<HoldRow> rowsOf(List<LedgerRow> record, boolean onlyCertain) {
    return rowsOf(record, onlyCertain, List.of());
  }

  /** As above, with the lots of these rows if a loss has given it those. */
  private List<HoldRow> rowsOf(List<LedgerRow> record, boolean onlyCertain, List<HoldRow> actual) {
    if (record.isEmpty()
        || !(record.get(0) instanceof LedgerRow.OfRequest stored)
        || !stored.body().contains("\"deadline\"")) {
      return List.of();
    }
    Request request = read(stored).orElse(null);
    if (request == null) {
      return List.of();
    }
    Set<CounterId> givenBack = givenBack(record, request.deadline());
    // In format 2, what had left a rolling window expired without an entry.
    long soon = clock.getAsLong() + CLOCK_MARGIN;
    return request.withLotsOf(actual).holdRows(stored.id()).stream()
        .filter(
            row ->
                !onlyCertain
                    || (!givenBack.contains(row.counter())
                        && Math.max(
                                row.expiresAt(),
                                row.counter().isRolling() ? row.lapsesAt() : Micros.NEVER)
                            > soon))
        .toList();
  }
}
