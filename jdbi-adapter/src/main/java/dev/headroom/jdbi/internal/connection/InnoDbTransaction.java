package dev.headroom.jdbi.internal.connection;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.WriteSet;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.ConnectionException;

/**
 * A joined call on InnoDB, whose REPEATABLE READ shows plain reads an old snapshot, and makes
 * locking reads lock the gaps beside their rows.
 */
final class InnoDbTransaction extends JoinedTransaction {
  private final JoinedStore.Shared shared;
  private final Connection connection;

  /**
   * A caller's open transaction cannot wait for its Galera node to catch up, and the cluster checks
   * only what it wrote. If it writes all that it locks, a verdict that was decided on an old row
   * cannot commit.
   */
  private final boolean writesWhatItLocks;

  private final List<LedgerRow.OfHistory> pages = new ArrayList<>();

  InnoDbTransaction(
      CallersTransaction caller,
      Duration lockWait,
      JoinedStore.Shared shared,
      Connection connection) {
    super(caller, shared.database().dialect(), lockWait);
    this.shared = shared;
    this.connection = connection;
    this.writesWhatItLocks = shared.database().dialect().locksAreLocal();
  }

  @Override
  public List<LedgerRow.OfRequest> lockRequests(List<RequestId> ids, int maxBody) {
    List<LedgerRow.OfRequest> rows = super.lockRequests(ids, maxBody);
    if (writesWhatItLocks) {
      // A claim writes a row that exists, and inserts one that does not.
      List<LedgerRow.OfRequest> absent =
          new ArrayList<>(ids.stream().map(LedgerRow.OfRequest::placeholder).toList());
      claim(absent);
      absent.removeIf(
          placeholder -> rows.stream().anyMatch(row -> row.id().equals(placeholder.id())));
      if (!absent.isEmpty()) {
        edit(Edit.delete(absent));
      }
    }
    return rows;
  }

  @Override
  public List<CounterRow> lockCounters(List<CounterId> ids) {
    List<CounterRow> rows = super.lockCounters(ids);
    if (writesWhatItLocks && !rows.isEmpty()) {
      // The server skips an UPDATE that changes nothing, so this takes two.
      edit(
          Edit.overwrite(
              rows.stream().map(row -> row.with(row.used(), row.version() + 1)).toList()));
      edit(Edit.overwrite(rows));
    }
    return rows;
  }

  @Override
  public List<CounterRow> scanCounters(List<CounterRow.Range> ranges, int max) {
    return isSerializable()
        ? shared.side().read(reader -> reader.scanCounters(ranges, max))
        : super.scanCounters(ranges, max);
  }

  /** A plain read would then lock its rows and gaps, and out of the lock order. */
  private boolean isSerializable() {
    return run(
        () -> {
          try {
            return connection.getTransactionIsolation() == Connection.TRANSACTION_SERIALIZABLE;
          } catch (SQLException e) {
            throw new ConnectionException(e);
          }
        });
  }

  @Override
  public void createCounters(List<CounterRow> rows) {
    shared.side().create(rows, () -> super.createCounters(rows));
  }

  /**
   * Inserts a row at each end of the range first, so that the locking read locks no gap that other
   * counters use.
   */
  @Override
  public List<HoldRow> newestHolds(List<CounterId> counters, long after, long upTo, int max) {
    return fenced(
        counters.stream()
            .flatMap(id -> Stream.of(HoldRow.before(id, after), HoldRow.before(id, upTo + 1))),
        () -> holds(counters, after, upTo, max, " FOR UPDATE"));
  }

  @Override
  public List<HoldRow> holdRowsLike(List<HoldRow> rows) {
    return fenced(
        rows.stream()
            .flatMap(
                row ->
                    Stream.of(
                        HoldRow.before(row.counter(), row.expiresAt()),
                        HoldRow.before(row.counter(), row.expiresAt() + 1))),
        () -> holdRowsLike(rows, " FOR UPDATE"));
  }

  /** A page that is locked is not committed: its batch is waiting for the counter. */
  @Override
  public List<LedgerRow.OfHistory> newestPages(LedgerRow.Range range) {
    List<LedgerRow> fences =
        Stream.of(range.after(), range.upTo() + 1)
            .map(
                position ->
                    LedgerRow.of(
                        new LedgerKey(LedgerKey.Kind.HISTORY, range.counter(), position, 0), 0, ""))
            .toList();
    claim(fences);
    List<LedgerRow.OfHistory> found = pagesIn(List.of(range), " FOR UPDATE SKIP LOCKED");
    edit(Edit.delete(fences));
    return found;
  }

  @Override
  public List<HoldRow> newestClosedHolds(CounterId counter, long since) {
    RequestId none = new RequestId(counter.tenant(), "");
    return fenced(
        Stream.of(
            HoldRow.closed(counter, since - 1, none, ZERO),
            HoldRow.before(counter, Long.MIN_VALUE)),
        () -> holdsClosedSince(counter, since, " FOR UPDATE SKIP LOCKED"));
  }

  private List<HoldRow> fenced(Stream<HoldRow> edges, Supplier<List<HoldRow>> read) {
    List<HoldRow> fences = edges.toList();
    insertHolds(fences);
    List<HoldRow> holds = read.get();
    deleteHolds(fences);
    return holds;
  }

  /**
   * Returns the earliest time that is allowed. The real deadlines would need a lock on open holds,
   * which would keep their confirms waiting.
   */
  @Override
  public Map<CounterId, Long> nextDeadlines(List<CounterId> counters, long after) {
    return counters.stream().collect(Collectors.toMap(id -> id, id -> after + 1));
  }

  /**
   * A side row may be missing. A placeholder is inserted and locked for it, since a lock on the gap
   * would block other items.
   */
  @Override
  public List<LedgerRow> ledgerRows(List<LedgerKey> keys) {
    List<LedgerRow> placeholders =
        keys.stream()
            .filter(key -> key.kind() == LedgerKey.Kind.STOCK)
            .map(key -> LedgerRow.of(key, 0, ""))
            .toList();
    if (placeholders.isEmpty()) {
      return ledgerRows(keys, " LOCK IN SHARE MODE");
    }
    claim(placeholders);
    Map<Boolean, List<LedgerRow>> byAbsence =
        ledgerRows(keys, " LOCK IN SHARE MODE").stream()
            .collect(Collectors.partitioningBy(row -> row.body().isEmpty()));
    edit(Edit.delete(requireNonNull(byAbsence.get(true))));
    return requireNonNull(byAbsence.get(false));
  }

  @Override
  public boolean write(WriteSet writes) {
    notePages(writes.puts());
    return super.write(writes);
  }

  @Override
  @CanIgnoreReturnValue
  public boolean claim(List<? extends LedgerRow> rows) {
    notePages(rows);
    return super.claim(rows);
  }

  private void notePages(List<? extends LedgerRow> rows) {
    for (LedgerRow row : rows) {
      if (row instanceof LedgerRow.OfHistory page) {
        pages.add(page);
      }
    }
  }

  @Override
  public void commit() {
    super.commit();
    if (!pages.isEmpty()) {
      shared.snapshots().wrote(connection, pages);
    }
  }
}
