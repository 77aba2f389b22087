package dev.headroom.jdbi.internal.connection;

import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.WriteSet;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A joined call on InnoDB, whose REPEATABLE READ shows plain reads an old snapshot, and makes
 * locking reads lock the gaps beside their rows.
 */
final class InnoDbTransaction extends JoinedTransaction {
  private final JoinedStore.Shared shared;
  private final Connection connection;

  /**
   * A caller's open transaction cannot wait for its Galera node to catch up, and the cluster checks
   * only what it wrote. If it writes all that it locks, a verdict that rests on an old row cannot
   * commit.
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
  public void createCounters(List<CounterRow> rows) {
    shared.side().create(rows, () -> super.createCounters(rows));
  }

  /** Two rows fence each counter's range, so that the gaps that get locked are all its own. */
  @Override
  public List<HoldRow> newestHolds(List<CounterId> counters, long after, long upTo, int max) {
    List<HoldRow> fences =
        counters.stream()
            .flatMap(id -> Stream.of(HoldRow.before(id, after), HoldRow.before(id, upTo + 1)))
            .toList();
    insertHolds(fences);
    List<HoldRow> holds = holds(counters, after, upTo, max, " FOR UPDATE");
    deleteHolds(fences);
    return holds;
  }

  /** To be sure it would have to lock open holds, and so keep their confirms waiting. */
  @Override
  public Map<CounterId, Long> nextDeadlines(List<CounterId> counters, long after) {
    return counters.stream().collect(Collectors.toMap(id -> id, id -> after + 1));
  }

  @Override
  public List<LedgerRow> ledgerRows(List<LedgerKey> keys) {
    return ledgerRows(keys, " LOCK IN SHARE MODE");
  }

  @Override
  public boolean write(WriteSet writes) {
    if (!super.write(writes)) {
      return false;
    }
    for (LedgerRow row : writes.puts()) {
      if (row instanceof LedgerRow.OfHistory page) {
        pages.add(page);
      }
    }
    return true;
  }

  @Override
  public void commit() {
    super.commit();
    if (!pages.isEmpty()) {
      shared.snapshots().wrote(connection, pages);
    }
  }
}
