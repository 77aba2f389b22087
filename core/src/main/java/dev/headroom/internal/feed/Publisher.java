package dev.headroom.internal.feed;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Settings;
import dev.headroom.internal.format.FeedFormat;
import dev.headroom.internal.format.PendingFormat;
import dev.headroom.internal.model.Pending;
import dev.headroom.internal.model.Published;
import dev.headroom.internal.scan.ShortTransactions;
import dev.headroom.spi.Edit;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.StoreReader;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/**
 * Moves committed transactions from the queue into the feeds. Readers do this, one at a time. So
 * the positions have no gap that a late commit could fill, and no write waits for the feed.
 */
public record Publisher(ShortTransactions transactions, Settings settings) {
  /** A reader parses a whole row for any one of its changes. */
  private static final int LINES_IN_A_ROW = 256;

  /** Room for the queue's two rows of state, and for marks of damage. */
  private static final int FRONT_ROWS = 16;

  /**
   * What a look at the queue found.
   *
   * @param isEmpty whether nothing is queued, for certain
   * @param last no position after this one has been given out
   */
  record Front(boolean isEmpty, long last) {}

  public String ownerFor(String tenant) {
    return PendingFormat.ownerFor(tenant, transactions.store().isSharded());
  }

  <T> T read(Function<StoreReader, T> reads) {
    return transactions.scans().read(reads);
  }

  /** Looks at the queue and its head in one statement, which is all that an idle poll needs. */
  Front front(String owner) {
    LedgerRow.Chunk chunk =
        read(reader -> reader.scanLedger(PendingFormat.beforeAll(owner), true, FRONT_ROWS));
    return new Front(
        chunk.isLast() && chunk.rows().stream().noneMatch(PendingFormat::isQueued),
        chunk.rows().stream()
            .filter(row -> row.key().equals(PendingFormat.headKey(owner)))
            .findAny()
            .flatMap(row -> Damage.ignoring(() -> PendingFormat.head(row).last()))
            .orElse(Long.MAX_VALUE));
  }

  /** Publishes some of the queue, and returns whether that was all of it. */
  boolean publish(String owner) {
    return transactions.run(
        tx -> {
          Round round = new Round(tx, owner, Long.MIN_VALUE);
          Backlog backlog = new Backlog(tx, owner);
          if (round.dropLost(backlog)) {
            return false;
          }
          round.publish(backlog);
          return backlog.isAll();
        });
  }

  /** Publishes all that has been committed, and returns the last position. */
  long publishAll(String owner) {
    for (boolean isAll = front(owner).isEmpty(); !isAll; ) {
      isAll = publish(owner);
    }
    long last = read(reader -> head(reader, owner)).last();
    return last > 0 ? last : transactions.run(tx -> new Round(tx, owner, Long.MIN_VALUE).begin());
  }

  /**
   * Drops the queued transactions before the time, and records the gap, so that retention may then
   * remove their history.
   */
  public void giveUpBefore(String owner, long cutoff) {
    for (boolean more = true; more; ) {
      more = transactions.run(tx -> new Round(tx, owner, cutoff).dropLost(new Backlog(tx, owner)));
    }
  }

  /** Waits until any round of publishing that is under way has committed. */
  public void awaitRound(String owner) {
    transactions.run(tx -> lock(tx, owner));
  }

  @CanIgnoreReturnValue
  private PendingFormat.Head lock(StoreTransaction tx, String owner) {
    // Both are needed. On some databases a claim does not lock a row that exists, and on some an
    // overwrite does not wait for a row that is being inserted.
    List<LedgerRow> lock = List.of(PendingFormat.lock(owner, settings.now()));
    if (!tx.claim(lock)) {
      tx.edit(Edit.put(lock));
    }
    return head(tx, owner);
  }

  /**
   * Returns the key of a row that exists for every position, whichever tenant the position belongs
   * to.
   */
  LedgerKey rowAt(String owner, long position) {
    return transactions.store().isSharded()
        ? FeedFormat.ofTenant(owner, position)
        : FeedFormat.ofAll(position);
  }

  PendingFormat.Head head(StoreReader reader, String owner) {
    return reader.ledgerRows(List.of(PendingFormat.headKey(owner))).stream()
        .findAny()
        .flatMap(row -> Damage.logging(() -> PendingFormat.head(row)))
        .orElseGet(() -> new PendingFormat.Head(lastPosition(reader, owner), Long.MIN_VALUE));
  }

  /** Finds the last position by bisection, since a store scans only forwards. */
  private long lastPosition(StoreReader reader, String owner) {
    long last = 0;
    for (long step = 1; step > 0; ) {
      List<LedgerRow> later = reader.scanLedger(rowAt(owner, last + step - 1), false, 1).rows();
      last = later.isEmpty() ? last : later.get(0).key().position();
      step = later.isEmpty() ? step / 2 : step * 2;
    }
    return last;
  }

  /** One transaction with the queue locked. */
  private final class Round {
    private final StoreTransaction tx;
    private final String owner;
    private final PendingFormat.Head found;
    private final long lostBefore;
    private final List<LedgerRow> rows = new ArrayList<>();
    private final int token = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    private long last;

    Round(StoreTransaction tx, String owner, long cutoff) {
      this.tx = tx;
      this.owner = owner;
      found = lock(tx, owner);
      last = found.last();
      lostBefore = Math.max(found.lostBefore(), cutoff);
    }

    /** Gives an empty feed a row, since only a feed that has one records its gaps. */
    long begin() {
      if (last == 0) {
        add(
            FeedFormat.encode(
                FeedFormat.ofTenant(owner, ++last),
                settings.now(),
                new FeedFormat.Content(token, List.of())));
        write(List.of());
      }
      return last;
    }

    /**
     * Drops the transactions whose history retention may have removed. Returns whether there were
     * any.
     */
    boolean dropLost(Backlog backlog) {
      List<Backlog.Queued> lost = backlog.before(lostBefore);
      // Until something has been published, nobody has a cursor and so no gap need be recorded.
      if (last > 0) {
        lost.stream()
            .flatMap(queued -> queued.pending().tenants())
            .distinct()
            .forEach(
                tenant ->
                    add(FeedFormat.lost(FeedFormat.ofTenant(tenant, ++last), lostBefore - 1)));
        setAsideDamaged(lost, lostBefore - 1);
      }
      if (!lost.isEmpty() || lostBefore > found.lostBefore()) {
        write(lost);
      }
      return !lost.isEmpty();
    }

    /** A gap comes after the round's changes, so that a reader first gets all that can be read. */
    void publish(Backlog backlog) {
      List<Backlog.Queued> next = backlog.next();
      List<Pending> pending = next.stream().map(Backlog.Queued::pending).toList();
      long at = pending.stream().mapToLong(each -> each.stamp().at()).max().orElse(0);
      Set<String> withGaps = new TreeSet<>();
      Assembly.of(tx, pending, withGaps::add).forEach(this::add);
      if (!backlog.tenantsAfterDamage().isEmpty() && !hasOneTenant()) {
        withGaps.addAll(backlog.tenantsAfterDamage());
      }
      withGaps.forEach(tenant -> add(FeedFormat.damaged(FeedFormat.ofTenant(tenant, ++last), at)));
      setAsideDamaged(next, at);
      write(next);
    }

    /**
     * Records damaged transactions, whose tenants can no longer be read. With one tenant, the gap
     * is that tenant's. With several, a mark stays in the queue, and each tenant gets its gap at
     * the next write to one of the transaction's counters.
     */
    private void setAsideDamaged(List<Backlog.Queued> done, long at) {
      List<Backlog.Queued> damaged = done.stream().filter(Backlog.Queued::isDamaged).toList();
      damaged.forEach(queued -> rows.add(PendingFormat.markOf(owner, queued.pending().stamp())));
      if (!damaged.isEmpty() && hasOneTenant()) {
        add(FeedFormat.damaged(FeedFormat.ofTenant(owner, ++last), at));
      } else if (!damaged.isEmpty()) {
        rows.add(FeedFormat.damaged(FeedFormat.ofAll(++last), at));
      }
    }

    private boolean hasOneTenant() {
      return transactions.store().isSharded() || tx.nextTenant("").isEmpty();
    }

    private void add(String tenant, List<Published> changes) {
      int lines = 0;
      long newest = Long.MIN_VALUE;
      for (int from = 0, to = 0; to < changes.size(); ) {
        Published change = changes.get(to++);
        lines += Math.max(1, change.effects().size() + change.unmoved().size());
        newest = Math.max(newest, change.at());
        if (lines >= LINES_IN_A_ROW || to == changes.size()) {
          add(
              FeedFormat.encode(
                  FeedFormat.ofTenant(tenant, ++last),
                  newest,
                  new FeedFormat.Content(token, changes.subList(from, to))));
          from = to;
          lines = 0;
        }
      }
    }

    private void add(LedgerRow row) {
      rows.add(row);
      if (!transactions.store().isSharded()) {
        rows.add(FeedFormat.pointerTo(row, token));
      }
    }

    private void write(List<Backlog.Queued> done) {
      rows.add(PendingFormat.encode(owner, new PendingFormat.Head(last, lostBefore)));
      tx.edit(Edit.put(rows));
      if (!done.isEmpty()) {
        tx.edit(
            Edit.delete(done.stream().map(queued -> LedgerRow.of(queued.key(), 0, "")).toList()));
      }
    }
  }
}
