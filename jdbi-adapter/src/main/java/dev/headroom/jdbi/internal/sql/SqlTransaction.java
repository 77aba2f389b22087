package dev.headroom.jdbi.internal.sql;

import static dev.headroom.jdbi.internal.sql.Rows.COUNTERS;
import static dev.headroom.jdbi.internal.sql.Rows.HISTORY;
import static dev.headroom.jdbi.internal.sql.Rows.HOLDS;
import static dev.headroom.jdbi.internal.sql.Rows.NEW_COUNTERS;
import static dev.headroom.jdbi.internal.sql.Rows.REQUESTS;

import dev.headroom.Counter;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HistoryRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.Key;
import dev.headroom.spi.RequestRow;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreTransaction;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The locks and writes of one tenant's transaction. A subclass says how it ends. */
public abstract class SqlTransaction extends SqlReader implements StoreTransaction {
  private static final int MAX_ROWS = 1_024;

  /** Drivers may double binary values in hex; this stays under the smallest usual packet limit. */
  private static final int MAX_BYTES = 1 << 20;

  private final String tenant;
  private final Duration patience;

  protected SqlTransaction(
      Handle handle,
      Dialect dialect,
      String tenant,
      Duration patience,
      Function<Exception, StoreException> onFailure) {
    super(handle, dialect, onFailure);
    this.tenant = Rows.stored(tenant);
    this.patience = patience;
  }

  /** Runs before every write but {@link #replaceRequest}. */
  protected void beforeWrite() {}

  @Override
  public int take(SortedMap<Key, BigDecimal> amounts) {
    beforeWrite();
    int changed = 0;
    for (List<Key> keys : chunks(List.copyOf(amounts.keySet()), dialect.maxKeys())) {
      Sql update = ConditionalUpdate.of(from(COUNTERS), tenant, keys, amounts);
      changed += run(() -> update.update(handle));
    }
    return changed;
  }

  /** The version is not enough: a rolled-back one is used again, and a hand may change a row. */
  @Override
  public boolean takeFrom(CounterRow expected, BigDecimal amount) {
    beforeWrite();
    Key key = expected.key();
    Sql update =
        ConditionalUpdate.of(from(COUNTERS), tenant, List.of(key), Map.of(key, amount))
            .add(" AND version = ? AND revision = ?", expected.version(), expected.revision())
            .add(" AND pinned = ? AND ever_held = ?", expected.pinned(), expected.everHeld())
            .add(" AND limit_amount = ? AND used_amount = ?", expected.limit(), expected.used());
    return run(() -> update.update(handle)) == 1;
  }

  @Override
  public boolean replaceRequest(RequestRow expected, RequestRow replacement) {
    Sql update =
        Sql.of("UPDATE " + from(REQUESTS))
            .add(" SET written_at = ?, body = ?", replacement.writtenAt(), replacement.body())
            .add(" WHERE tenant = ? AND request_id = ?", tenant, expected.id().bytes())
            .add(" AND body = ?", expected.body());
    return run(() -> update.update(handle)) == 1;
  }

  @Override
  public List<RequestRow> lockRequests(List<Key> ids) {
    return lock(REQUESTS, Rows.REQUEST_COLUMNS, "request_id", ids, Rows::request);
  }

  @Override
  public List<CounterRow> lockCounters(List<Key> keys) {
    return lock(COUNTERS, Rows.COUNTER_COLUMNS, "counter_key", keys, Rows::counter);
  }

  private <T> List<T> lock(
      Table table, String columns, String key, List<Key> keys, RowMapper<T> mapper) {
    return byKeys(
        keys,
        dialect.maxKeys(),
        mapper,
        chunk ->
            select(dialect.selectToLock(patience) + columns, table, tenant, key, chunk)
                .add(chunk.size() == 1 ? "" : " ORDER BY tenant, " + key)
                .add(dialect.forUpdate(patience)));
  }

  @Override
  public boolean claim(List<RequestRow> rows) {
    int chunksWithRepeats =
        write(
            rows, this::request, MAX_ROWS, chunk -> dialect.claim(handle, REQUESTS, chunk) ? 0 : 1);
    return chunksWithRepeats == 0;
  }

  @Override
  public void updateRequests(List<RequestRow> rows) {
    upsert(REQUESTS, rows, this::request);
  }

  private @Nullable Object[] request(RequestRow row) {
    return row(row.id().bytes(), row.writtenAt(), row.body());
  }

  @Override
  public void createCounters(List<CounterRow> rows) {
    write(
        rows,
        this::newCounter,
        MAX_ROWS,
        chunk -> {
          dialect.createCounters(handle, NEW_COUNTERS, chunk);
          return 0;
        });
  }

  @Override
  public void updateCounters(List<CounterRow> rows) {
    upsert(COUNTERS, rows, this::counter);
  }

  private @Nullable Object[] counter(CounterRow row) {
    return row(
        row.key().bytes(),
        row.limit(),
        row.used(),
        row.version(),
        row.revision(),
        row.pinned(),
        row.everHeld(),
        row.resetsAt());
  }

  /** Stock also gets its name and key spelled out, for the view. */
  private @Nullable Object[] newCounter(CounterRow row) {
    @Nullable Object[] state = counter(row);
    @Nullable Object[] values = Arrays.copyOf(state, state.length + 2);
    Counter counter = row.counter();
    if (counter.isStock()) {
      values[state.length] = dialect.viewText(counter.name());
      values[state.length + 1] = dialect.viewText(counter.key());
    }
    return values;
  }

  @Override
  public void insertHistory(List<HistoryRow> rows) {
    insert(HISTORY, rows, this::page);
  }

  @Override
  public void putHistory(List<HistoryRow> rows) {
    upsert(HISTORY, rows, this::page);
  }

  private @Nullable Object[] page(HistoryRow row) {
    return row(row.place().counter().bytes(), row.place().position(), row.body());
  }

  @Override
  public void insertHolds(List<HoldRow> rows) {
    insert(
        HOLDS,
        rows,
        r -> row(r.counter().bytes(), r.expiresAt(), r.requestId().bytes(), r.amount()));
  }

  @Override
  public void deleteHolds(List<HoldRow> rows) {
    delete(HOLDS, rows, r -> row(r.counter().bytes(), r.expiresAt(), r.requestId().bytes()));
  }

  @Override
  public void deleteRequests(List<Key> ids) {
    delete(REQUESTS, ids, id -> row(id.bytes()));
  }

  @Override
  public void deleteCounters(List<Key> keys) {
    delete(COUNTERS, keys, key -> row(key.bytes()));
  }

  @Override
  public void deleteHistory(List<HistoryRow.Place> places) {
    delete(HISTORY, places, place -> row(place.counter().bytes(), place.position()));
  }

  private @Nullable Object[] row(Object... values) {
    @Nullable Object[] row = new Object[values.length + 1];
    row[0] = tenant;
    System.arraycopy(values, 0, row, 1, values.length);
    return row;
  }

  private <T> void insert(Table table, List<T> rows, Function<T, @Nullable Object[]> toRow) {
    write(rows, toRow, MAX_ROWS, chunk -> table.insert(chunk).update(handle));
  }

  private <T> void upsert(Table table, List<T> rows, Function<T, @Nullable Object[]> toRow) {
    write(rows, toRow, MAX_ROWS, chunk -> dialect.upsert(table, chunk).update(handle));
  }

  private <T> void delete(Table table, List<T> rows, Function<T, @Nullable Object[]> toKey) {
    write(rows, toKey, dialect.maxKeys(), chunk -> dialect.delete(table, chunk).update(handle));
  }

  /** Runs the statement on chunks that are bounded in rows and in bytes, and sums its results. */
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
        bytes += value instanceof byte[] binary ? binary.length : 0;
      }
      if (chunk.size() == maxRows || bytes >= MAX_BYTES || i == items.size() - 1) {
        total += run(() -> statement.applyAsInt(chunk));
        chunk.clear();
        bytes = 0;
      }
    }
    return total;
  }
}
