package dev.headroom.jdbi.internal.dialect;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a table that a statement writes. A row is an array in their order, keys first. */
public final class Table {
  public final String name;
  final List<String> keys;
  private final List<String> values;
  private final String columns;

  private final String matchesKey;

  public Table(String name, List<String> keys, List<String> values) {
    this.name = name;
    this.keys = keys;
    this.values = values;
    this.columns = Stream.concat(keys.stream(), values.stream()).collect(Collectors.joining(", "));
    this.matchesKey =
        keys.stream().map(k -> k + " = ?").collect(Collectors.joining(" AND ", "(", ")"));
  }

  /** Returns the table with these columns, of which so many are its primary key. */
  public static Table of(String name, int keys, String columns) {
    List<String> all = List.of(columns.split(", ", -1));
    return new Table(name, all.subList(0, keys), all.subList(keys, all.size()));
  }

  public @Nullable Object[] keyOf(@Nullable Object[] row) {
    return Arrays.copyOf(row, keys.size());
  }

  Sql insert(List<@Nullable Object[]> rows) {
    return withRows("INSERT INTO", "", rows);
  }

  Sql insertFrom(Sql source) {
    return Sql.of("INSERT INTO " + name + " (" + columns + ") SELECT * FROM ").add(source);
  }

  Sql withRows(String verb, String clause, List<@Nullable Object[]> rows) {
    return Sql.of(verb + " " + name + " (" + columns + ") " + clause + "VALUES ").values(rows);
  }

  Sql find(@Nullable Object[] row) {
    return Sql.of("SELECT 1 FROM " + name + " WHERE " + matchesKey, keyOf(row));
  }

  /** Returns {@code a = new(a), b = new(b)} for the columns that are not keys. */
  String assignments(UnaryOperator<String> newValue) {
    return values.stream()
        .map(c -> c + " = " + newValue.apply(c))
        .collect(Collectors.joining(", "));
  }

  /** Ends the statement with a condition on these whole primary keys. */
  public Sql whereKeys(String start, List<@Nullable Object[]> keys) {
    return Sql.of(start + " WHERE ").repeat(matchesKey, " OR ", keys);
  }

  /**
   * Ends the query with the rows, in order, that first differ from the key by being greater in this
   * column.
   */
  public Sql after(String start, @Nullable Object[] key, int column) {
    return Sql.of(
        start
            + " WHERE "
            + String.join(" = ? AND ", keys.subList(0, column + 1))
            + " > ? ORDER BY "
            + String.join(", ", keys),
        Arrays.copyOf(key, column + 1));
  }
}
