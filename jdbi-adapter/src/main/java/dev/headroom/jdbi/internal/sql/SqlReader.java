package dev.headroom.jdbi.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Micros;
import dev.headroom.internal.Slices;
import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.jdbi.internal.dialect.SqlConnection;
import dev.headroom.jdbi.internal.dialect.Table;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.RowId;
import dev.headroom.spi.StoreException;
import dev.headroom.spi.StoreReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/** The reads, on one connection. */
public class SqlReader implements StoreReader {
  static final String IS_REQUEST = " AND kind = 'R' AND position = 0 AND token = 0";

  /**
   * A scan reads so much of each body at first, and whole ones only up to the second size in all.
   */
  private static final int SHORT_BODY = 4_096;

  private static final int CHUNK_BYTES = 4 << 20;

  static final String IS_OPEN = " AND closed_at = " + HoldRow.OPEN;

  protected final SqlConnection db;
  protected final Dialect dialect;
  private final Function<Exception, StoreException> onFailure;

  /**
   * Reads on the connection.
   *
   * @param onFailure turns a failed statement into what is thrown
   */
  public SqlReader(
      SqlConnection db, Dialect dialect, Function<Exception, StoreException> onFailure) {
    this.db = db;
    this.dialect = dialect;
    this.onFailure = onFailure;
  }

  /** Runs before every statement whose answer is waited for. */
  protected void catchUp() {}

  protected final <T> T run(Supplier<T> statements) {
    try {
      catchUp();
      return statements.get();
    } catch (JdbiException e) {
      throw onFailure.apply(e);
    }
  }

  /** Runs the query on as many ids at a time as the primary key can serve. */
  final <K extends RowId, T> List<T> byIds(
      List<K> ids, RowMapper<T> mapper, Function<List<K>, Sql> query) {
    List<T> rows = new ArrayList<>(ids.size());
    chunks(ids).forEach(chunk -> rows.addAll(run(() -> query.apply(chunk).query(db, mapper))));
    return rows;
  }

  /** Behind a router, a statement also stays within one tenant. */
  final <K extends RowId> List<List<K>> chunks(List<K> ids) {
    List<List<K>> chunks = new ArrayList<>(1);
    for (int from = 0, to = 1; to <= ids.size(); to++) {
      if (to == ids.size()
          || to - from == dialect.maxKeys()
          || (dialect.isRouted() && !ids.get(to).tenant().equals(ids.get(from).tenant()))) {
        chunks.add(ids.subList(from, to));
        from = to;
      }
    }
    return chunks;
  }

  final String from(Table table) {
    return dialect.byPrimaryKey(table.name);
  }

  final Sql select(String start, Table table, String column, List<? extends RowId> ids) {
    return Sql.of(start + " FROM " + from(table) + " WHERE ").matching(column, ids);
  }

  @Override
  public List<CounterRow> counters(List<CounterId> ids) {
    return byIds(
        ids,
        Rows::counter,
        chunk ->
            select(dialect.select() + Rows.COUNTER_COLUMNS, Rows.COUNTERS, "counter_key", chunk));
  }

  @Override
  public List<CounterRow.WithHolds> countersWithHolds(
      List<CounterId> ids, long now, HoldRow.Which which) {
    // Nothing is locked, so the list may be as long as the API allows.
    List<List<CounterId>> chunks = dialect.maxKeys() == 1 ? chunks(ids) : List.of(ids);
    Sql condition =
        switch (which) {
          case DUE -> Sql.of(IS_OPEN + " AND expires_at <= ?", now);
          case OPEN -> Sql.of(IS_OPEN + " AND expires_at < " + Micros.ALLOCATED);
          case OPEN_THEN -> Sql.of(" AND closed_at > ?", now);
        };
    Map<CounterId, CounterRow.WithHolds> rows = new HashMap<>();
    for (List<CounterId> chunk : chunks) {
      String start = chunk.size() > dialect.maxKeys() ? dialect.selectManyKeys() : dialect.select();
      Sql query =
          Sql.of(start + Rows.COUNTER_COLUMNS + ", lapses_at, due, held - due")
              .add(
                  " FROM "
                      + from(Rows.COUNTERS)
                      + " LEFT JOIN (SELECT counter_key AS held_key, lapses_at,")
              .add(" SUM(CASE WHEN expires_at <= ? THEN amount ELSE 0 END) AS due,", now)
              .add(" SUM(amount) AS held FROM " + from(Rows.HOLDS) + " WHERE ")
              .matching("counter_key", chunk)
              .add(condition)
              .add(" GROUP BY counter_key, lapses_at) holds ON held_key = counter_key WHERE ")
              .matching("counter_key", chunk);
      for (CounterRow.WithHolds found : run(() -> query.query(db, Rows::counterWithHolds))) {
        rows.computeIfAbsent(
                found.row().id(), id -> new CounterRow.WithHolds(found.row(), new ArrayList<>(1)))
            .holds()
            .addAll(found.holds());
      }
    }
    return List.copyOf(rows.values());
  }

  /** Not a SQL Object: a checkout's confirm reads this, and attaching one costs as much again. */
  @Override
  public Optional<LedgerRow.OfRequest> request(RequestId id) {
    String start =
        dialect.select() + "tenant, " + dialect.subject() + ", written_at, body, LENGTH(body)";
    return byIds(
            List.of(id),
            Rows::request,
            ids -> select(start, Rows.LEDGER, "subject", ids).add(IS_REQUEST))
        .stream()
        .findFirst();
  }

  @Override
  public List<HoldRow> holds(List<CounterId> counters, long after, long upTo, int max) {
    return holds(counters, after, upTo, max, "");
  }

  protected final List<HoldRow> holds(
      List<CounterId> counters, long after, long upTo, int max, String locking) {
    return holdsWhere(
        counters,
        Sql.of(IS_OPEN + " AND expires_at > ? AND expires_at <= ?", after, upTo),
        max,
        locking);
  }

  @Override
  public List<HoldRow> closedHolds(List<CounterId> counters, long before, int max) {
    return holdsWhere(counters, Sql.of(" AND closed_at < ?", before), max, "");
  }

  protected final List<HoldRow> holdsClosedSince(CounterId counter, long time, String locking) {
    return holdsWhere(
        List.of(counter),
        Sql.of(" AND closed_at >= ? AND closed_at < ?", time, HoldRow.OPEN),
        Integer.MAX_VALUE,
        locking);
  }

  private List<HoldRow> holdsWhere(
      List<CounterId> counters, Sql condition, int max, String locking) {
    List<HoldRow> holds = new ArrayList<>();
    for (List<CounterId> chunk : chunks(counters)) {
      if (holds.size() < max) {
        Sql query =
            select(
                    (locking.isEmpty() ? dialect.select() : "SELECT ") + Rows.HOLD_COLUMNS,
                    Rows.HOLDS,
                    "counter_key",
                    chunk)
                .add(condition)
                .add(
                    " ORDER BY tenant, counter_key, closed_at, expires_at, request_id, lapses_at LIMIT ?"
                        + locking,
                    max - holds.size());
        holds.addAll(run(() -> query.query(db, Rows::hold)));
      }
    }
    return holds;
  }

  @Override
  public List<LedgerRow.OfHistory> pagesIn(List<LedgerRow.Range> ranges) {
    return pagesIn(ranges, "");
  }

  protected final List<LedgerRow.OfHistory> pagesIn(List<LedgerRow.Range> ranges, String locking) {
    Map<CounterId, List<LedgerRow.Range>> byCounter =
        ranges.stream()
            .collect(
                Collectors.groupingBy(LedgerRow.Range::counter, TreeMap::new, Collectors.toList()));
    return byIds(
        List.copyOf(byCounter.keySet()),
        Rows::page,
        ids -> {
          List<@Nullable Object[]> bounds = new ArrayList<>();
          for (CounterId id : ids) {
            requireNonNull(byCounter.get(id))
                .forEach(
                    range ->
                        bounds.add(
                            new Object[] {id.tenant(), id.bytes(), range.after(), range.upTo()}));
          }
          return Sql.of(selectLedger("body") + " FROM " + from(Rows.LEDGER) + " WHERE ")
              .repeat(
                  "(tenant = ? AND kind = 'H' AND subject = ? AND position > ? AND position <= ?)",
                  " OR ",
                  bounds)
              .add(locking);
        });
  }

  @Override
  public List<LedgerRow.OfHistory> pages(
      CounterId counter, long position, boolean newestFirst, int max) {
    return query(
        q ->
            newestFirst
                ? q.pagesBefore(counter.tenant(), counter.bytes(), position, max)
                : q.pagesAfter(counter.tenant(), counter.bytes(), position, max));
  }

  @Override
  public List<LedgerRow.OfHistory> scanPages(CounterId after, CounterId last, int max) {
    return query(q -> q.scanPages(after.tenant(), after.bytes(), last.bytes(), max));
  }

  @Override
  public List<CounterRow> scanCounters(List<CounterRow.Range> ranges, int max) {
    List<CounterRow> rows = new ArrayList<>();
    Iterator<CounterRow.Range> next = ranges.iterator();
    for (List<CounterId> chunk : chunks(ranges.stream().map(CounterRow.Range::after).toList())) {
      List<@Nullable Object[]> bounds = new ArrayList<>();
      chunk.forEach(
          id -> bounds.add(new Object[] {id.tenant(), id.bytes(), next.next().before().bytes()}));
      Sql query =
          Sql.of(
                  dialect.select()
                      + Rows.COUNTER_COLUMNS
                      + " FROM "
                      + from(Rows.COUNTERS)
                      + " WHERE ")
              .repeat("(tenant = ? AND counter_key > ? AND counter_key < ?)", " OR ", bounds)
              .add(" ORDER BY tenant, counter_key LIMIT ?", max - rows.size());
      if (rows.size() < max) {
        rows.addAll(run(() -> query.query(db, Rows::counter)));
      }
    }
    return rows;
  }

  @Override
  public List<LedgerRow> ledgerRows(List<LedgerKey> keys) {
    return ledgerRows(keys, "");
  }

  protected final List<LedgerRow> ledgerRows(List<LedgerKey> keys, String locking) {
    return byKeys(
        selectLedger("body"),
        Rows.LEDGER,
        keys.stream().map(Rows::of).toList(),
        locking,
        Rows::ledgerRow);
  }

  private String selectLedger(String body) {
    return dialect.select()
        + "tenant, "
        + dialect.subject()
        + ", position, token, written_at, "
        + body
        + ", kind";
  }

  @Override
  public LedgerRow.Chunk scanLedger(LedgerKey after, boolean laterSubjects, int max) {
    record Start(LedgerRow row, int size) {}
    List<Start> starts =
        scan(
            selectLedger("LEFT(body, " + SHORT_BODY + ")") + ", LENGTH(body)",
            Rows.LEDGER,
            Rows.of(after),
            laterSubjects ? 2 : 3,
            max,
            (row, context) -> new Start(Rows.ledgerRow(row, context), row.getInt(8)));
    Map<LedgerKey, LedgerRow> rows = new TreeMap<>();
    List<LedgerKey> cut = new ArrayList<>();
    int taken = 0;
    for (long bytes = 0; taken < starts.size() && bytes < CHUNK_BYTES; taken++) {
      Start start = starts.get(taken);
      bytes += start.size;
      if (start.size > SHORT_BODY) {
        cut.add(start.row.key());
      } else {
        rows.put(start.row.key(), start.row);
      }
    }
    ledgerRows(cut).forEach(row -> rows.put(row.key(), row));
    // All of them were deleted between the two reads.
    return rows.isEmpty() && taken > 0
        ? scanLedger(after, laterSubjects, max)
        : new LedgerRow.Chunk(List.copyOf(rows.values()), taken == starts.size() && taken < max);
  }

  @Override
  public List<HoldRow> holdRowsLike(List<HoldRow> rows) {
    return holdRowsLike(rows, "");
  }

  protected final List<HoldRow> holdRowsLike(List<HoldRow> rows, String locking) {
    return byKeys(
        (locking.isEmpty() ? dialect.select() : "SELECT ") + Rows.HOLD_COLUMNS,
        Rows.HOLDS_BY_REQUEST,
        rows.stream().map(row -> Rows.HOLDS_BY_REQUEST.keyOf(Rows.of(row))).toList(),
        locking,
        Rows::hold);
  }

  @Override
  public List<HoldRow> scanHolds(HoldRow after, boolean laterCounters, int max) {
    return scan(
        dialect.select() + Rows.HOLD_COLUMNS,
        Rows.HOLDS,
        Rows.HOLDS.keyOf(Rows.of(after)),
        laterCounters ? 1 : 2,
        max,
        Rows::hold);
  }

  private <T> List<T> byKeys(
      String start,
      Table table,
      List<@Nullable Object[]> keys,
      String locking,
      RowMapper<T> mapper) {
    List<T> rows = new ArrayList<>(keys.size());
    for (List<@Nullable Object[]> slice : Slices.of(keys, dialect.maxKeys())) {
      Sql query = table.whereKeys(start + " FROM " + from(table), slice).add(locking);
      rows.addAll(run(() -> query.query(db, mapper)));
    }
    return rows;
  }

  /**
   * Reads on from a key, of which so many columns stay. No one comparison of whole keys is a range
   * on every database, so each column has a query, unless nothing can be greater there.
   */
  private <T> List<T> scan(
      String start, Table table, @Nullable Object[] key, int fixed, int max, RowMapper<T> mapper) {
    List<T> rows = new ArrayList<>();
    for (int column = key.length - 1; column >= fixed && rows.size() < max; column--) {
      if (key[column] instanceof Long number && number == Long.MAX_VALUE) {
        continue;
      }
      Sql query =
          table
              .after(start + " FROM " + from(table), key, column)
              .add(" LIMIT ?", max - rows.size());
      rows.addAll(run(() -> query.query(db, mapper)));
    }
    return rows;
  }

  @Override
  public List<CounterRow> scanDueCounters(long now, int max) {
    return query(q -> q.scanDueCounters(now, max));
  }

  @Override
  public Optional<String> nextTenant(String after) {
    return query(
        q ->
            Stream.of(Rows.COUNTERS, Rows.LEDGER)
                .flatMap(table -> q.nextTenant(table.name, after).stream())
                .min(Comparator.naturalOrder()));
  }

  private <T> T query(Function<Queries, T> queries) {
    return run(
        () ->
            queries.apply(
                db.handle()
                    .define("select", dialect.select())
                    .define("subject", dialect.subject())
                    .define("primary", dialect.byPrimaryKey(""))
                    .attach(Queries.class)));
  }
}
