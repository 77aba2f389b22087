package dev.headroom.internal.maintenance;

import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.format.RequestFormat;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.scan.Scans;
import dev.headroom.internal.scan.ShortTransactions;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreTransaction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Deletes and rewrites rows in bounded transactions, and counts them. */
final class Eraser {
  private static final List<LedgerKey.Kind> BESIDE_ITEMS =
      List.of(LedgerKey.Kind.MOVED, LedgerKey.Kind.STOCK, LedgerKey.Kind.TAKERS);

  /** A queued transaction may name 5,000 counters. */
  private static final int QUEUED_AT_ONCE = 50;

  /** By another node's clock, a step may come before its request. */
  private static final long CLOCK_MARGIN = Micros.of(Duration.ofHours(1));

  private final Publisher publisher;
  private final ShortTransactions transactions;
  private final Scans scans;
  private long rows;

  Eraser(Publisher publisher) {
    this.publisher = publisher;
    this.transactions = publisher.transactions();
    this.scans = transactions.scans();
  }

  long rows() {
    return rows;
  }

  /** Erases a tenant, and returns how many rows that took. */
  long forgetTenant(String tenant) {
    boolean ownsQueue = publisher.ownerFor(tenant).equals(tenant);
    scans.ledger(
        LedgerKey.Kind.REQUEST,
        tenant,
        requests -> {
          if (!ownsQueue) {
            rewriteSteps(
                tenant,
                requests,
                pending ->
                    pending.with(
                        pending.touches().stream(),
                        pending.steps().stream().filter(step -> !step.tenant().equals(tenant))));
          }
          delete(requests);
        });
    deleteCounters(Scans.first(tenant), counter -> true);
    deleteAll(LedgerKey.first(LedgerKey.Kind.REJECTIONS, tenant), true, row -> true);
    deleteAll(LedgerKey.first(LedgerKey.Kind.FOLLOWER, tenant), true, row -> true);
    awaitPublishers(tenant);
    if (ownsQueue) {
      deleteAll(LedgerKey.first(LedgerKey.Kind.PENDING, tenant), true, row -> true);
      // The lock that was just taken is no row of the tenant's.
      rows--;
    }
    scans.ledger(
        FeedFormat.ofTenant(tenant, 0),
        false,
        changes -> {
          if (!ownsQueue) {
            delete(pointersTo(changes));
          }
          delete(changes);
        });
    return rows + transactions.store().forgetElsewhere(tenant, null);
  }

  /** A mark of retention names no tenant, and other readers need it. */
  private List<LedgerRow> pointersTo(List<LedgerRow> changes) {
    List<LedgerKey> keys =
        changes.stream().map(row -> FeedFormat.ofAll(row.key().position())).toList();
    return scans.read(reader -> reader.ledgerRows(keys)).stream()
        .filter(row -> !FeedFormat.isLost(row))
        .toList();
  }

  void deleteAll(LedgerKey after, boolean laterSubjects, Predicate<LedgerRow> which) {
    scans.ledger(after, laterSubjects, chunk -> delete(chunk.stream().filter(which).toList()));
  }

  private void delete(List<LedgerRow> some) {
    rows += some.isEmpty() ? 0 : transactions.run(tx -> apply(tx, Edit.delete(some)));
  }

  /**
   * Deletes the counters from this one on, while they pass the test, with their history, their
   * holds and their part of the feed's queue. A counter goes last, under its lock, so no later
   * write meets a page of its earlier life.
   */
  void deleteCounters(CounterId first, Predicate<CounterId> inRange) {
    for (long deleted = 1; deleted > 0; rows += deleted) {
      deleted = transactions.run(tx -> deleteSome(tx, first, inRange));
    }
  }

  private int deleteSome(StoreTransaction tx, CounterId first, Predicate<CounterId> inRange) {
    List<CounterId> next =
        Stream.concat(
                Stream.of(first),
                tx.scanCounters(CounterRow.Range.allAfter(first), Scans.CHUNK).stream()
                    .map(CounterRow::id)
                    .takeWhile(inRange))
            .toList();
    List<CounterId> counters = tx.lockCounters(next).stream().map(CounterRow::id).toList();
    CounterId last = next.get(next.size() - 1);
    Predicate<CounterId> now = next.size() > Scans.CHUNK ? id -> id.compareTo(last) <= 0 : inRange;
    LedgerRow.Chunk history =
        tx.scanLedger(LedgerKey.before(LedgerKey.Kind.HISTORY, first), true, Scans.CHUNK);
    List<LedgerRow> pages =
        history.rows().stream()
            .takeWhile(page -> now.test((CounterId) page.key().subject()))
            .toList();
    List<HoldRow> holds =
        tx.scanHolds(HoldRow.beforeAll(first), true, Scans.CHUNK).stream()
            .takeWhile(hold -> now.test(hold.counter()))
            .toList();
    boolean isAll =
        (history.isLast() || pages.size() < history.rows().size()) && holds.size() < Scans.CHUNK;
    List<LedgerRow> all = new ArrayList<>(pages);
    boolean hasStock = counters.stream().anyMatch(CounterId::isStock);
    for (LedgerKey.Kind kind : hasStock ? BESIDE_ITEMS : List.of(LedgerKey.Kind.MOVED)) {
      LedgerRow.Chunk chunk = tx.scanLedger(LedgerKey.before(kind, first), true, Scans.CHUNK);
      List<LedgerRow> own =
          chunk.rows().stream()
              .takeWhile(row -> now.test((CounterId) row.key().subject()))
              .toList();
      all.addAll(own);
      isAll &= chunk.isLast() || own.size() < chunk.rows().size();
    }
    return dequeue(tx, pages) + apply(tx, Edit.delete(all, holds, isAll ? counters : List.of()));
  }

  static int apply(StoreTransaction tx, Edit edit) {
    tx.edit(edit);
    return edit.size();
  }

  /** A page tells which transaction wrote it, so no other row of the queue is read. */
  private int dequeue(StoreTransaction tx, List<LedgerRow> pages) {
    if (pages.isEmpty()) {
      return 0;
    }
    Set<RowId> counters = new HashSet<>();
    Set<Pending.Stamp> writers = new HashSet<>();
    for (LedgerRow page : pages) {
      counters.add(page.key().subject());
      writers.add(Pending.Stamp.of((LedgerRow.OfHistory) page));
    }
    String owner = publisher.ownerFor(pages.get(0).key().subject().tenant());
    UnaryOperator<LedgerRow> change =
        ofQueued(
            pending ->
                pending.with(
                    pending.touches().stream().filter(touch -> !counters.contains(touch.counter())),
                    pending.steps().stream()));
    return rewrite(
        tx,
        toChange(tx.ledgerRows(PendingFormat.keys(owner, writers)), change),
        change,
        row -> List.of());
  }

  /**
   * Rewrites the queued transactions that changed these requests of one tenant. A request tells its
   * last one, and each of those the ones before it.
   */
  void rewriteSteps(String tenant, List<LedgerRow> requests, UnaryOperator<Pending> change) {
    String owner = publisher.ownerFor(tenant);
    Set<Pending.Stamp> met = new HashSet<>();
    long oldest = Long.MAX_VALUE;
    for (LedgerRow row : requests) {
      if (row instanceof LedgerRow.OfRequest stored) {
        Request request = Damage.ignoring(() -> RequestFormat.decode(stored)).orElse(null);
        if (request == null) {
          // Nothing tells where its steps are.
          PendingFormat.lanes(owner)
              .forEach(lane -> rewriteAll(lane, false, ofQueued(change), any -> List.of()));
          return;
        }
        met.add(new Pending.Stamp(request.updatedAt(), request.updatedBy()));
        oldest = Math.min(oldest, request.createdAt() - CLOCK_MARGIN);
      }
    }

    for (Deque<Pending.Stamp> rest = new ArrayDeque<>(met); !rest.isEmpty(); ) {
      List<LedgerKey> keys =
          PendingFormat.keys(
              owner,
              Stream.generate(rest::pop).limit(Math.min(rest.size(), QUEUED_AT_ONCE)).toList());
      List<LedgerRow> queued = scans.read(reader -> reader.ledgerRows(keys));
      for (LedgerRow row : queued) {
        for (Pending.Stamp earlier :
            Damage.ignoring(() -> PendingFormat.decode(row).after()).orElse(List.of())) {
          if (earlier.at() >= oldest && met.add(earlier)) {
            rest.add(earlier);
          }
        }
      }
      rewrite(queued, ofQueued(change), row -> List.of());
    }
  }

  /** Waits for whoever may be publishing from the queue as it was. */
  void awaitPublishers(String tenant) {
    publisher.awaitRound(publisher.ownerFor(tenant));
  }

  private static UnaryOperator<LedgerRow> ofQueued(UnaryOperator<Pending> change) {
    return row -> PendingFormat.encode(row.key(), change.apply(PendingFormat.decode(row)));
  }

  /**
   * Gives each row the body that the function makes of it.
   *
   * @param holdsOf the rows of holds to delete along with a change to that row
   */
  void rewriteAll(
      LedgerKey after,
      boolean laterSubjects,
      UnaryOperator<LedgerRow> change,
      Function<LedgerRow, List<HoldRow>> holdsOf) {
    scans.ledger(after, laterSubjects, chunk -> rewrite(chunk, change, holdsOf));
  }

  private static List<LedgerRow> toChange(List<LedgerRow> seen, UnaryOperator<LedgerRow> change) {
    return seen.stream().filter(row -> changed(row, change).isPresent()).toList();
  }

  /** A row that cannot be read is left. */
  private static Optional<LedgerRow> changed(LedgerRow row, UnaryOperator<LedgerRow> change) {
    return Damage.ignoring(() -> change.apply(row))
        .filter(changed -> !changed.body().equals(row.body()));
  }

  private void rewrite(
      List<LedgerRow> seen,
      UnaryOperator<LedgerRow> change,
      Function<LedgerRow, List<HoldRow>> holdsOf) {
    List<LedgerRow> some = toChange(seen, change);
    rows += some.isEmpty() ? 0 : transactions.run(tx -> rewrite(tx, some, change, holdsOf));
  }

  private static int rewrite(
      StoreTransaction tx,
      List<LedgerRow> seen,
      UnaryOperator<LedgerRow> change,
      Function<LedgerRow, List<HoldRow>> holdsOf) {
    List<HoldRow> holds = new ArrayList<>();
    for (Deque<LedgerRow> rest = new ArrayDeque<>(seen); !rest.isEmpty(); ) {
      LedgerRow row = rest.pop();
      changed(row, change)
          .ifPresent(
              changed -> {
                if (tx.replaceLedger(row, changed)) {
                  holds.addAll(holdsOf.apply(row));
                } else {
                  tx.ledgerRows(List.of(row.key())).forEach(rest::push);
                }
              });
    }
    holds.sort(HoldRow.ORDER);
    return seen.size() + apply(tx, Edit.deleteHolds(holds));
  }
}
