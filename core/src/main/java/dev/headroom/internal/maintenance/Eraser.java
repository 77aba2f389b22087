package dev.headroom.internal.maintenance;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.feed.Publisher;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.scan.Chores;
import dev.headroom.internal.scan.Scans;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Deletes and rewrites rows in bounded transactions, and counts them. */
final class Eraser {
  private final Publisher publisher;
  private final Chores chores;
  private final Scans scans;
  private long rows;

  Eraser(Publisher publisher) {
    this.publisher = publisher;
    this.chores = publisher.chores();
    this.scans = chores.scans();
  }

  long rows() {
    return rows;
  }

  /** Erases a tenant, and returns how many rows that took. */
  long forgetTenant(String tenant) {
    deleteAll(LedgerKey.first(LedgerKey.Kind.REQUEST, tenant), true, row -> true);
    deleteCounters(Scans.first(tenant), counter -> true);
    deleteAll(LedgerKey.first(LedgerKey.Kind.REJECTIONS, tenant), true, row -> true);
    if (publisher.ownerFor(tenant).equals(tenant)) {
      publisher.awaitRound(tenant);
      deleteAll(LedgerKey.first(LedgerKey.Kind.PENDING, tenant), true, row -> true);
      // The lock that was just taken is no row of the tenant's.
      rows--;
    } else {
      rewriteQueue(
          tenant,
          pending ->
              pending.with(
                  pending.touches().stream()
                      .filter(touch -> !touch.counter().tenant().equals(tenant)),
                  pending.steps().stream().filter(step -> !step.tenant().equals(tenant))));
      deleteAll(
          FeedFormat.ofAll(0),
          false,
          row ->
              !FeedFormat.isLost(row)
                  && FeedFormat.targetOf(row).subject().tenant().equals(tenant));
    }
    deleteAll(FeedFormat.ofTenant(tenant, 0), false, row -> true);
    return rows + chores.store().forgetElsewhere(tenant);
  }

  void deleteAll(LedgerKey after, boolean laterSubjects, Predicate<LedgerRow> which) {
    scans.ledger(
        after,
        laterSubjects,
        chunk -> {
          List<LedgerRow> some = chunk.stream().filter(which).toList();
          rows += some.isEmpty() ? 0 : chores.run(tx -> delete(some, tx::deleteLedger));
        });
  }

  /**
   * Deletes the counters from this one on, while they pass the test, with their history and holds.
   * A counter goes last, under its lock, so no later write meets a page of its earlier life.
   */
  void deleteCounters(CounterId first, Predicate<CounterId> inRange) {
    for (long deleted = 1; deleted > 0; rows += deleted) {
      deleted = chores.run(tx -> deleteSome(tx, first, inRange));
    }
  }

  private static int deleteSome(
      StoreTransaction tx, CounterId first, Predicate<CounterId> inRange) {
    List<CounterId> next =
        Stream.concat(
                Stream.of(first),
                tx.scanCounters(first, Scans.CHUNK).stream().map(CounterRow::id).takeWhile(inRange))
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
    return delete(pages, tx::deleteLedger)
        + delete(holds, tx::deleteHolds)
        + (isAll ? delete(counters, tx::deleteCounters) : 0);
  }

  @CanIgnoreReturnValue
  static <T> int delete(List<T> some, Consumer<List<T>> statement) {
    if (!some.isEmpty()) {
      statement.accept(some);
    }
    return some.size();
  }

  /** Rewrites the queue, and then waits for whoever may be publishing from it as it was. */
  void rewriteQueue(String tenant, UnaryOperator<Pending> change) {
    String owner = publisher.ownerFor(tenant);
    for (LedgerKey lane : PendingFormat.lanes(owner)) {
      rewriteAll(
          lane,
          false,
          row -> PendingFormat.encode(row.key(), change.apply(PendingFormat.decode(row))),
          row -> List.of());
    }
    publisher.awaitRound(owner);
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
    scans.ledger(
        after,
        laterSubjects,
        chunk -> {
          List<LedgerRow> some =
              chunk.stream().filter(row -> changed(row, change).isPresent()).toList();
          rows += some.isEmpty() ? 0 : chores.run(tx -> rewrite(tx, some, change, holdsOf));
        });
  }

  /** A row that cannot be read is left, and reconciliation tells of it. */
  private static Optional<LedgerRow> changed(LedgerRow row, UnaryOperator<LedgerRow> change) {
    try {
      return Optional.of(change.apply(row)).filter(changed -> !changed.body().equals(row.body()));
    } catch (IllegalStateException damaged) {
      return Optional.empty();
    }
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
    return seen.size() + delete(holds, tx::deleteHolds);
  }
}
