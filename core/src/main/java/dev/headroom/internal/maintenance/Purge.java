package dev.headroom.internal.maintenance;

import dev.headroom.HeadroomException;
import dev.headroom.NotAppliedException;
import dev.headroom.RequestState;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Halving;
import dev.headroom.internal.Micros;
import dev.headroom.internal.commit.FirstBalances;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.IndexFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Period;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One pass of retention. It walks the ledger in key order: an index by time would tax every insert,
 * and with random ids, deleting by time would visit the same pages at random.
 */
final class Purge {
  private static final Logger log = LoggerFactory.getLogger(Purge.class);

  private final Scans scans;
  private final FeedTrim feeds;
  private final long now;
  private final long cutoff;
  private CounterId purgedUpTo = Scans.first("");

  /** Counters whose old pages have the balances of a request that someone has locked. */
  private final Set<CounterId> stillNeeded = new HashSet<>();

  private long deleted;
  private boolean warned;

  Purge(Publisher publisher, long now, long cutoff) {
    this.scans = publisher.transactions().scans();
    this.feeds = new FeedTrim(publisher, cutoff);
    this.now = now;
    this.cutoff = cutoff;
  }

  long run() {
    scans.tenants(
        tenant -> {
          feeds.trim(tenant);
          try {
            purge(tenant);
          } catch (HeadroomException ofTheDatabase) {
            throw ofTheDatabase;
          } catch (RuntimeException damage) {
            log.warn("Retention had to leave rows of the tenant '{}'", tenant, damage);
          }
        });
    return deleted;
  }

  private void purge(String tenant) {
    stillNeeded.clear();
    scans.ledger(LedgerKey.Kind.REQUEST, tenant, this::purgeRequests);
    scans.ledger(
        LedgerKey.Kind.MOVED,
        tenant,
        rows ->
            delete(
                old(rows)
                    .filter(row -> !stillNeeded.contains((CounterId) row.key().subject()))
                    .toList(),
                Purge::deleteUncounted));
    scans.ledger(
        LedgerKey.Kind.REJECTIONS,
        tenant,
        rows -> delete(old(rows).toList(), Purge::deleteUncounted));
    for (LedgerKey.Kind kind : List.of(LedgerKey.Kind.STOCK, LedgerKey.Kind.TAKERS)) {
      scans.ledger(
          kind,
          tenant,
          rows -> delete(old(rows).filter(this::isSpent).toList(), Purge::deleteUnchanged));
    }
    purgedUpTo = Scans.first(tenant);
    scans.counters(tenant, this::purgeCounters);
  }

  private Stream<LedgerRow> old(List<LedgerRow> rows) {
    return rows.stream().filter(row -> row.writtenAt() < cutoff);
  }

  /**
   * A named lot stays for ever, and another until its deadline. Claims stay while any of their
   * requests does.
   */
  private boolean isSpent(LedgerRow row) {
    LedgerKey key = row.key();
    if (key.kind() == LedgerKey.Kind.TAKERS) {
      return Damage.ignoring(() -> areGone(key, IndexFormat.takers(row).stream())).orElse(false);
    }
    if (StockFormat.isOfDebts(key)) {
      return Damage.ignoring(() -> StockFormat.debts(row))
          .filter(debts -> debts.stream().allMatch(debt -> debt.owed().signum() == 0))
          .filter(debts -> areGone(key, debts.stream().map(Debt::request)))
          .isPresent();
    }
    return StockFormat.isForCounts(key) || key.position() < cutoff;
  }

  private boolean areGone(LedgerKey of, Stream<String> ids) {
    return scans
        .requests(ids.map(id -> new RequestId(of.subject().tenant(), id)))
        .findAny()
        .isEmpty();
  }

  /** A backorder may have been added to a page since it was read. */
  private static int deleteUnchanged(StoreTransaction tx, List<LedgerRow> rows) {
    tx.lockCounters(rows.stream().map(row -> (CounterId) row.key().subject()).distinct().toList());
    Set<LedgerRow> unchanged =
        new HashSet<>(tx.ledgerRows(rows.stream().map(LedgerRow::key).toList()));
    return deleteUncounted(tx, rows.stream().filter(unchanged::contains).toList());
  }

  private void purgeRequests(List<LedgerRow> rows) {
    Halving.search(
        rows.stream()
            .filter(
                row ->
                    row instanceof LedgerRow.OfRequest
                        && (row.writtenAt() < cutoff || !pagesNeededBy(row).isEmpty()))
            .toList(),
        some -> transact(tx -> deleteRequests(tx, some.stream().map(Purge::requestOf).toList())),
        left -> stillNeeded.addAll(pagesNeededBy(left)));
    delete(old(rows).filter(LedgerRow.Other.class::isInstance).toList(), Purge::deleteLinks);
  }

  /** Returns the counters in whose old pages alone the request's first balances are. */
  private List<CounterId> pagesNeededBy(LedgerRow row) {
    // Only a request that has changed since its first verdict has that field.
    if (row.writtenAt() >= cutoff && !row.body().contains("\"createdAt\"")) {
      return List.of();
    }
    return Damage.ignoring(() -> RequestFormat.decode((LedgerRow.OfRequest) row)).stream()
        .filter(request -> request.createdAt() < cutoff)
        .flatMap(request -> request.verdict().effects().stream())
        .filter(Verdict.Effect::lacksBalance)
        .map(Verdict.Effect::counter)
        .toList();
  }

  private static RequestId requestOf(LedgerRow row) {
    return (RequestId) row.key().subject();
  }

  /** While a hold is recorded, its links are the evidence that it was given back. */
  private static int deleteLinks(StoreTransaction tx, List<LedgerRow> links) {
    Set<RequestId> kept =
        tx.lockRequests(links.stream().map(Purge::requestOf).distinct().toList(), 0).stream()
            .map(LedgerRow.OfRequest::id)
            .collect(Collectors.toSet());
    return deleteUncounted(
        tx, links.stream().filter(link -> !kept.contains(requestOf(link))).toList());
  }

  /** Rows that only help to find others are no news to the user. */
  private static int deleteUncounted(StoreTransaction tx, List<LedgerRow> rows) {
    tx.edit(Edit.delete(rows));
    return 0;
  }

  private int deleteRequests(StoreTransaction tx, List<RequestId> ids) {
    List<LedgerRow> old = new ArrayList<>();
    Map<RequestId, Request> outliveTheirPages = new TreeMap<>();
    for (LedgerRow.OfRequest row : tx.lockRequests(ids, Integer.MAX_VALUE)) {
      Request request = RequestFormat.decode(row);
      // A hold that nobody closed last changed at its deadline.
      boolean recent =
          row.writtenAt() >= cutoff
              || (request.state() == RequestState.HELD && request.deadline() >= cutoff);
      boolean rolling =
          Charge.plus(request.charges(), request.captured()).stream()
              .anyMatch(
                  charge ->
                      charge.counter().isRolling()
                          && charge.parts().stream().anyMatch(part -> part.lapsesAt() > now));
      if (!recent && !rolling && request.counters().noneMatch(this::mayBeCurrent)) {
        old.add(row);
      } else if (request.lacksBalances()) {
        outliveTheirPages.put(row.id(), request);
      }
    }
    if (!outliveTheirPages.isEmpty()) {
      tx.edit(
          Edit.put(
              FirstBalances.read(tx, outliveTheirPages).entrySet().stream()
                  .map(each -> RequestFormat.encode(each.getKey(), each.getValue()))
                  .toList()));
    }
    tx.edit(Edit.delete(old));
    return old.size();
  }

  private boolean mayBeCurrent(CounterId counter) {
    return !counter.series().equals(counter) && Micros.of(Period.latestEnd(counter)) > now;
  }

  private void purgeCounters(List<CounterRow> rows) {
    List<CounterRow> past =
        rows.stream()
            .filter(row -> !mayBeCurrent(row.id()) && !stillNeeded.contains(row.id()))
            .toList();
    List<CounterId> withClosedHolds = withClosedHolds(past.stream().map(CounterRow::id).toList());
    HistoryFold fold =
        new HistoryFold(
            scans,
            past,
            cutoff,
            Set.copyOf(withClosedHolds),
            (totals, folded) -> transact(tx -> writeFold(tx, totals, folded)));
    CounterId last = rows.get(rows.size() - 1).id();
    scans.history(purgedUpTo, last, rows, fold);
    purgedUpTo = last;
    fold.flush();
    deleteClosedHolds(withClosedHolds);
    List<CounterRow> finished =
        rows.stream()
            .filter(row -> (row.resetsAt() < cutoff || row.isBlank()) && fold.isAllOld(row.id()))
            .filter(row -> !stillNeeded.contains(row.id()))
            .toList();
    delete(finished, (tx, some) -> deleteCounters(tx, some, fold));
  }

  private List<CounterId> withClosedHolds(List<CounterId> counters) {
    SortedSet<CounterId> found = new TreeSet<>();
    for (List<CounterId> rest = counters; !rest.isEmpty(); ) {
      List<HoldRow> rows = closedHolds(rest);
      rows.forEach(row -> found.add(row.counter()));
      rest =
          rows.size() < Scans.CHUNK
              ? List.of()
              : rest.subList(rest.indexOf(found.last()) + 1, rest.size());
    }
    return List.copyOf(found);
  }

  private List<HoldRow> closedHolds(List<CounterId> counters) {
    return scans.read(reader -> reader.closedHolds(counters, cutoff, Scans.CHUNK));
  }

  private void deleteClosedHolds(List<CounterId> counters) {
    for (boolean more = !counters.isEmpty(); more; ) {
      List<HoldRow> rows = closedHolds(counters);
      more =
          !rows.isEmpty()
              && transact(tx -> Eraser.apply(tx, Edit.deleteHolds(rows)))
              && rows.size() == Scans.CHUNK;
    }
  }

  private static int writeFold(
      StoreTransaction tx, List<LedgerRow> totals, List<LedgerRow> folded) {
    // Deleting first locks pages in key order, as another node's purge does.
    tx.edit(Edit.replace(folded, totals));
    return folded.size();
  }

  private int deleteCounters(StoreTransaction tx, List<CounterRow> seen, HistoryFold fold) {
    List<CounterId> ids = seen.stream().map(CounterRow::id).toList();
    Set<CounterId> gone = new TreeSet<>(ids);
    tx.lockCounters(ids).forEach(row -> gone.remove(row.id()));
    Set<CounterRow> unchanged = new HashSet<>(seen);
    List<CounterId> dead =
        tx.countersWithHolds(ids, 0, HoldRow.Which.OPEN_THEN).stream()
            .filter(found -> unchanged.contains(found.row()) && found.holds().isEmpty())
            .map(found -> found.row().id())
            .sorted()
            .toList();
    // Another node deleted those that are gone, perhaps before this pass wrote their totals.
    List<LedgerRow> totals =
        Stream.concat(dead.stream(), gone.stream())
            .flatMap(id -> fold.totalsOf(id).stream())
            .toList();
    return Eraser.apply(tx, Edit.delete(totals, List.of(), dead));
  }

  /** Deletes what it can. A locked or damaged row is left. */
  private <T> void delete(List<T> rows, ToIntBiFunction<StoreTransaction, List<T>> work) {
    Halving.search(rows, some -> transact(tx -> work.applyAsInt(tx, some)), left -> {});
  }

  private boolean transact(ToIntFunction<StoreTransaction> work) {
    try (StoreTransaction tx = scans.store().begin(Duration.ZERO)) {
      int rows = work.applyAsInt(tx);
      tx.commit();
      deleted += rows;
      return true;
    } catch (RuntimeException e) {
      if (e instanceof StoreException s && s.kind() == StoreException.Kind.UNAVAILABLE) {
        throw new NotAppliedException("Retention stopped part of the way: " + e.getMessage(), e);
      }
      boolean contention = e instanceof StoreException s && s.kind() != StoreException.Kind.OTHER;
      log.atLevel(contention || warned ? Level.DEBUG : Level.WARN)
          .setCause(e)
          .log("Retention had to leave rows");
      warned |= !contention;
      return false;
    }
  }
}
