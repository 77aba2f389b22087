package dev.headroom.jdbi.internal.sql;

import dev.headroom.jdbi.internal.dialect.Dialect;
import dev.headroom.jdbi.internal.dialect.Sql;
import dev.headroom.spi.CounterRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The condition that counters are exactly as they were last seen. */
final class ExpectedCounters {

  /**
   * The version is not enough: a rolled-back one is used again, and a deadline can move without it.
   */
  private static final List<Column> COLUMNS =
      List.of(
          new Column("version", CounterRow::version),
          new Column("used_amount", CounterRow::used),
          new Column("limit_amount", CounterRow::limit),
          new Column("revision", CounterRow::revision),
          new Column("limit_source", row -> row.source().name()),
          new Column("refreshed_at", CounterRow::limitAt),
          new Column("next_due", CounterRow::nextDue),
          new Column("resets_at", CounterRow::resetsAt),
          new Column("floor_amount", CounterRow::floor),
          new Column("recounts", CounterRow::recounts),
          new Column("COALESCE(details, '')", CounterRow::details));

  private static final List<Column> KEY =
      List.of(
          new Column("counter_key", row -> row.id().bytes()),
          new Column("tenant", row -> row.id().tenant()));

  private record Column(String sql, Function<CounterRow, Object> of) {}

  private ExpectedCounters() {}

  /** Returns the whole condition. */
  static Sql counters(List<CounterRow> rows, Dialect dialect) {
    List<Column> all = Stream.concat(KEY.stream(), COLUMNS.stream()).toList();
    return dialect
        .asTable(tuples(rows, all))
        .map(table -> Sql.of(names(all) + " IN (SELECT * FROM ").add(table).add(")"))
        .orElseGet(
            () ->
                Sql.of("")
                    .matching("counter_key", rows.stream().map(CounterRow::id).toList())
                    .add(states(rows)));
  }

  /**
   * Returns what follows a condition on their keys. What all have in common is said once, and the
   * rest as a list of tuples.
   */
  static Sql states(List<CounterRow> rows) {
    Sql sql = Sql.of("");
    List<Column> varying = new ArrayList<>();
    for (Column column : COLUMNS) {
      Object first = column.of.apply(rows.get(0));
      if (rows.size() == 1 || rows.stream().allMatch(row -> column.of.apply(row).equals(first))) {
        sql.add(" AND " + column.sql + " = ?", first);
      } else {
        varying.add(column);
      }
    }
    if (varying.isEmpty()) {
      return sql;
    }
    varying.addAll(KEY);
    return sql.add(" AND " + names(varying) + " IN (")
        .repeat("(?" + ",?".repeat(varying.size() - 1) + ")", ",", tuples(rows, varying))
        .add(")");
  }

  private static String names(List<Column> columns) {
    return columns.stream().map(Column::sql).collect(Collectors.joining(", ", "(", ")"));
  }

  private static List<@Nullable Object[]> tuples(List<CounterRow> rows, List<Column> columns) {
    List<@Nullable Object[]> tuples = new ArrayList<>(rows.size());
    rows.forEach(row -> tuples.add(columns.stream().map(column -> column.of.apply(row)).toArray()));
    return tuples;
  }
}
