package dev.headroom.jdbi.internal.dialect;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One column of several rows, as a single argument. */
final class PostgreSqlArray {
  private static final Map<Class<?>, String> TYPES =
      Map.of(
          String.class,
          "text",
          byte[].class,
          "bytea",
          Long.class,
          "int8",
          BigDecimal.class,
          "numeric",
          Boolean.class,
          "bool");

  private final Object[] values;

  /** The driver encodes by the array's own type. Only a column of text can start with a null. */
  PostgreSqlArray(List<@Nullable Object[]> rows, int column) {
    Object first = Sql.valueOf(rows.get(0)[column]);
    values =
        (Object[]) Array.newInstance(first == null ? String.class : first.getClass(), rows.size());
    Arrays.setAll(values, row -> Sql.valueOf(rows.get(row)[column]));
  }

  int bytes() {
    return Arrays.stream(values).mapToInt(Sql::bytesOf).sum();
  }

  void bind(PreparedStatement statement, int index) throws SQLException {
    String type = requireNonNull(TYPES.get(values.getClass().getComponentType()));
    statement.setArray(index, statement.getConnection().createArrayOf(type, values));
  }
}
