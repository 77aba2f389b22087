package dev.headroom.jdbi.internal.sql;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The locks and writes of one transaction. A subclass says how it ends. */
public abstract class SqlTransaction extends SqlReader implements StoreTransaction {
  private static final int MAX_ROWS = 1_024;

  /**
   * Drivers may double values by escaping them; this stays under the smallest usual packet limit.
   */
  protected static final int MAX_BYTES = 1 << 20;

  private static final int FIRST_HOLDS = 200;

  private final Duration lockWait;

  protected SqlTransaction(
      SqlConnection db,
      Dialect dialect,
      Duration lockWait,
      Function<Exception, StoreException> onFailure) {
    super(db, dialect, onFailure);
    this.lockWait = lockWait;
  }

  /** Runs before every write but {@link #replaceLedger}. */
  protected void beforeWrite() {}

  /** Runs a write whose count does not matter. */
  protected void send(Sql write) {
    run(() -> write.update(db));
  }

  /** Runs a write that is expected to change so many rows, and returns how many it has. */
  protected int change(Sql write, int expected) {
    return run(() -> write.update(db));
  }

  /** Inserts the rows that are absent, and returns true only if all were. */
  protected boolean insertAbsent(Table table, List<@Nullable Object[]> rows) {
    return run(() -> dialect.claim(db, table, rows));
  }

  /**
   * Returns the {@code FROM} and {@code WHERE} that find these sorted rows if they still stand so.
   */
  protected final Sql asExpected(List<CounterRow> rows) {
    return Sql.of(" FROM " + from(Rows.COUNTERS) + " WHERE ")
        .matching("counter_key", rows.stream().map(CounterRow::id).toList())
        .add(Expected.counters(rows));
  }

  /** Returns the conditional UPDATE for these sorted rows, if they still stand so. */
  protected final Sql takingFrom(
      List<CounterRow> rows, Map<CounterId, BigDecimal> amounts, Map<CounterId, String> details) {
    return ConditionalUpdate.of(
            from(Rows.COUNTERS), rows.stream().map(CounterRow::id).toList(), amounts, details)
        .add(Expected.counters(rows));
  }

  @Override
  public int take(SortedMap<CounterId, BigDecimal> amounts, Map<CounterId, String> details) {
    beforeWrite();
    int changed = 0;
    for (List<CounterId> ids : chunks(List.copyOf(amounts.keySet()))) {
      changed +=
          change(ConditionalUpdate.of(from(Rows.COUNTERS), ids, amounts, details), ids.size());
    }
    return changed;
  }

  @Override
  public boolean takeFrom(CounterRow expected, BigDecimal amount, long nextDue, String details) {
    beforeWrite();
    return change(ConditionalUpdate.of(from(Rows.COUNTERS), expected, amount, nextDue, details), 1)
        == 1;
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

  @Override
  public boolean isSharded() {
    return dialect.isRouted();
  }

  /** Turns an open hold's row into a closed one, if it is still there. */
  protected final boolean replaceHold(HoldRow open, HoldRow closed) {
    Sql update =
        Sql.of(
                "UPDATE "
                    + from(Rows.HOLDS)
                    + " SET closed_at = ?, expires_at = ?, lapses_at = ?, first_line = FALSE"
                    + " WHERE tenant = ? AND counter_key = ? AND closed_at = ? AND expires_at = ? AND request_id = ? AND lapses_at = ?",
                closed.closedAt(),
                closed.expiresAt(),
                closed.lapsesAt())
            .add("", Rows.HOLDS.keyOf(Rows.of(open)));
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
    int chunksWithRepeats =
        write(rows, Rows::of, MAX_ROWS, chunk -> insertAbsent(Rows.LEDGER, chunk) ? 0 : 1);
    return chunksWithRepeats == 0;
  }

  @Override
  public void putLedger(List<? extends LedgerRow> rows) {
    sendAll(rows, Rows::of, chunk -> dialect.upsert(Rows.LEDGER, chunk));
  }

  @Override
  public void createCounters(List<CounterRow> rows) {
    write(
        rows,
        this::newCounter,
        MAX_ROWS,
        (List<@Nullable Object[]> chunk) ->
            run(
                () -> {
                  dialect.createCounters(db, Rows.NEW_COUNTERS, chunk);
                  return 0;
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
  public void updateCounters(List<CounterRow> rows) {
    sendAll(rows, Rows::of, chunk -> dialect.upsert(Rows.COUNTERS, chunk));
  }

  @Override
  public void insertHolds(List<HoldRow> rows) {
    sendAll(rows, Rows::of, Rows.HOLDS::insert);
  }

  @Override
  @CanIgnoreReturnValue
  public int deleteHolds(List<HoldRow> rows) {
    return delete(Rows.HOLDS, rows, Rows::of);
  }

  @Override
  public void deleteLedger(List<? extends LedgerRow> rows) {
    delete(Rows.LEDGER, rows, Rows::of);
  }

  @Override
  public void deleteCounters(List<CounterId> ids) {
    delete(Rows.COUNTERS, ids, id -> new Object[] {id.tenant(), id.bytes()});
  }

  @CanIgnoreReturnValue
  private <T> int delete(Table table, List<T> rows, Function<T, @Nullable Object[]> toRow) {
    return write(
        rows,
        row -> table.keyOf(toRow.apply(row)),
        dialect.maxKeys(),
        chunk -> change(dialect.delete(table, chunk), chunk.size()));
  }

  private <T> void sendAll(
      List<T> items,
      Function<T, @Nullable Object[]> toRow,
      Function<List<@Nullable Object[]>, Sql> statement) {
    write(
        items,
        toRow,
        MAX_ROWS,
        chunk -> {
          send(statement.apply(chunk));
          return 0;
        });
  }

  /** Runs the statement on chunks that are bounded in rows and in bytes, and sums its results. */
  @CanIgnoreReturnValue
  private <T> int write(
      List<T> items,
      Function<T, @Nullable Object[]> toRow,
      int maxRows,
      ToIntFunction<List<@Nullable Object[]>> statement) {
    beforeWrite();
    int total = 0;
    int bytes = 0;
    List<@Nullable Object[]> chunk = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      @Nullable Object[] row = toRow.apply(items.get(i));
      chunk.add(row);
      for (Object value : row) {
        bytes += Sql.bytesOf(value);
      }
      if (chunk.size() == maxRows || bytes >= MAX_BYTES || i == items.size() - 1) {
        total += statement.applyAsInt(chunk);
        chunk.clear();
        bytes = 0;
      }
    }
    return total;
  }
}
