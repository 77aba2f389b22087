package dev.headroom.jdbi.internal.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Edit;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import dev.headroom.spi.WriteSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The locks and writes of one transaction. A subclass says how it ends. */
public abstract class SqlTransaction extends SqlReader implements StoreTransaction {

  private static final int FIRST_HOLDS = 200;

  private final Duration lockWait;
  private final WriteStatements direct;

  protected SqlTransaction(
      SqlConnection db,
      Dialect dialect,
      Duration lockWait,
      Function<Exception, StoreException> onFailure) {
    super(db, dialect, onFailure);
    this.lockWait = lockWait;
    this.direct = new WriteStatements(dialect, new Direct());
  }

  /** Runs before every write but {@link #replaceLedger}. */
  protected void beforeWrite() {}

  /**
   * Returns the {@code FROM} and {@code WHERE} that find these sorted rows if they are unchanged.
   */
  protected final Sql asExpected(List<CounterRow> rows) {
    return Sql.of(" FROM " + from(Rows.COUNTERS) + " WHERE ")
        .add(ExpectedCounters.counters(rows, dialect));
  }

  @Override
  @CanIgnoreReturnValue
  public final boolean replaceLedger(LedgerRow expected, LedgerRow replacement) {
    Sql update =
        Sql.of(
                "UPDATE " + from(Rows.LEDGER) + " SET written_at = ?, body = ?",
                replacement.writtenAt(),
                replacement.body())
            .add(
                " WHERE tenant = ? AND kind = ? AND subject = ? AND position = ? AND token = ?",
                Rows.of(expected.key()))
            .add(" AND body = ?", expected.body());
    return run(() -> update.update(db)) == 1;
  }

  /** Turns an open hold's row into a closed one, if it is still there. */
  protected final boolean replaceHold(HoldRow open, HoldRow closed) {
    Sql update =
        Sql.of(
                "UPDATE "
                    + from(Rows.HOLDS)
                    + " SET closed_at = ?, expires_at = ?, lapses_at = ?, first_line = FALSE"
                    + " WHERE tenant = ? AND counter_key = ? AND closed_at = ? AND expires_at = ? AND request_id = ? AND lapses_at = ? AND amount = ?",
                closed.closedAt(),
                closed.expiresAt(),
                closed.lapsesAt())
            .add("", Rows.HOLDS_BY_AMOUNT.keyOf(Rows.of(open)));
    return run(() -> update.update(db)) == 1;
  }

  /**
   * The whole primary key is named, or a caller's REPEATABLE READ would lock the gaps beside each
   * row.
   */
  @Override
  public List<LedgerRow.OfRequest> lockRequests(List<RequestId> ids, int maxBody) {
    String body = maxBody == Integer.MAX_VALUE ? "body" : "LEFT(body, " + maxBody + ")";
    String start =
        dialect.selectToLock(lockWait)
            + "tenant, "
            + dialect.subject()
            + ", written_at, "
            + body
            + ", LENGTH(body)";
    return byIds(
        ids,
        Rows::request,
        chunk ->
            locking(
                select(start, Rows.LEDGER, "subject", chunk).add(IS_REQUEST),
                chunk,
                "kind, subject"));
  }

  @Override
  public List<CounterRow> lockCounters(List<CounterId> ids) {
    String start = dialect.selectToLock(lockWait) + Rows.COUNTER_COLUMNS;
    return byIds(
        ids,
        Rows::counter,
        chunk -> locking(select(start, Rows.COUNTERS, "counter_key", chunk), chunk, "counter_key"));
  }

  private Sql locking(Sql select, List<? extends RowId> ids, String order) {
    return select.add(
        (ids.size() == 1 ? "" : " ORDER BY tenant, " + order) + dialect.forUpdate(lockWait));
  }

  /**
   * Most counters have few holds, so one read serves many. It starts again after one that has more.
   */
  @Override
  public Map<CounterId, Long> nextDeadlines(List<CounterId> counters, long after) {
    Map<CounterId, Long> deadlines = new HashMap<>();
    for (List<CounterId> rest = counters; !rest.isEmpty(); ) {
      int max = Math.min(rest.size(), FIRST_HOLDS);
      List<HoldRow> first = holds(rest, after, Long.MAX_VALUE, max);
      first.forEach(hold -> deadlines.putIfAbsent(hold.counter(), hold.expiresAt()));
      rest =
          first.size() < max
              ? List.of()
              : rest.subList(rest.indexOf(first.get(max - 1).counter()) + 1, rest.size());
    }
    return deadlines;
  }

  @Override
  public boolean claim(List<? extends LedgerRow> rows) {
    return Chunks.each(
        rows, Rows::of, Chunks.MAX_ROWS, chunk -> direct.channel().insertNew(Rows.LEDGER, chunk));
  }

  @Override
  public void createCounters(List<CounterRow> rows) {
    beforeWrite();
    Chunks.each(
        rows,
        this::newCounter,
        Chunks.MAX_ROWS,
        (List<@Nullable Object[]> chunk) ->
            run(
                () -> {
                  dialect.createCounters(db, Rows.NEW_COUNTERS, chunk);
                  return true;
                }));
  }

  /** A new row also gets its id spelled out, for the views. */
  private @Nullable Object[] newCounter(CounterRow row) {
    @Nullable Object[] state = Rows.of(row);
    @Nullable Object[] values = Arrays.copyOf(state, state.length + 3);
    values[state.length] = row.id().kind();
    values[state.length + 1] = dialect.viewText(row.id().name());
    values[state.length + 2] = dialect.viewText(row.id().key());
    return values;
  }

  @Override
  public boolean write(WriteSet writes) {
    return direct.write(writes);
  }

  protected final boolean write(WriteSet writes, Channel channel) {
    return new WriteStatements(dialect, channel).write(writes);
  }

  @Override
  public void edit(Edit edit) {
    direct.delete(Rows.LEDGER, edit.ledgerToDelete(), Rows::of, false);
    direct.delete(Rows.HOLDS, edit.holdsToDelete(), Rows::of, false);
    direct.delete(
        Rows.COUNTERS,
        edit.countersToDelete(),
        id -> new Object[] {id.tenant(), id.bytes()},
        false);
    direct.updateCounters(edit.countersToOverwrite());
    direct.putLedger(edit.ledgerToPut());
  }

  protected final void insertHolds(List<HoldRow> rows) {
    direct.insert(Rows.HOLDS, rows, Rows::of);
  }

  /** Returns whether all were there. */
  @CanIgnoreReturnValue
  protected final boolean deleteHolds(List<HoldRow> rows) {
    return direct.delete(Rows.HOLDS_BY_AMOUNT, rows, Rows::of, true);
  }

  /** Sends each statement at once. */
  private final class Direct implements Channel {
    @Override
    public void send(Sql write) {
      beforeWrite();
      run(() -> write.update(db));
    }

    @Override
    public boolean change(Sql write, int rows, boolean mayMiss) {
      beforeWrite();
      return run(() -> write.update(db)) == rows;
    }

    @Override
    public void insert(Table table, List<@Nullable Object[]> rows) {
      send(dialect.insert(table, rows));
    }

    @Override
    public boolean insertNew(Table table, List<@Nullable Object[]> rows) {
      beforeWrite();
      return run(() -> dialect.claim(db, table, rows));
    }

    @Override
    public boolean lockExpected(List<CounterRow> rows) {
      return Set.copyOf(lockCounters(rows.stream().map(CounterRow::id).toList()))
          .equals(Set.copyOf(rows));
    }

    /** Of several counters, the UPDATE would take from some even if another differs. */
    @Override
    public boolean locksWhileTaking(int counters) {
      return counters == 1;
    }
  }
}
