package dev.headroom.jdbi.internal.migration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.spi.CounterId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Erases from the tables of format 1, which stay after the copy until the user drops them. */
public final class OldRows {
  private static final int CHUNK = 100;

  private record Row(Place place, String contents) {}

  private final Statements sql;
  private final Predicate<String> mayExist;
  private final Predicate<SQLException> isMissingTable;
  private final String tenant;

  /** The connection must be in autocommit. */
  public OldRows(
      Connection connection,
      Predicate<String> mayExist,
      Predicate<SQLException> isMissingTable,
      String tenant) {
    this.sql = new Statements(connection);
    this.mayExist = mayExist;
    this.isMissingTable = isMissingTable;
    this.tenant = tenant;
  }

  public long forgetAll() throws SQLException {
    return forgetWhere(contents -> true);
  }

  public long forget(Set<CounterId> series) throws SQLException {
    List<String> keys =
        series.stream().filter(OldKey::couldExist).map(id -> asText(OldKey.bytesOf(id))).toList();
    return forgetWhere(contents -> keys.stream().anyMatch(contents::contains));
  }

  private long forgetWhere(Predicate<String> isErased) throws SQLException {
    return forgetIn("headroom_v1_hold", "counter_key", "counter_key", isErased)
        + forgetIn("headroom_v1_counter", "counter_key", "counter_key", isErased)
        + forgetIn("headroom_v1_ledger", "ledger_key", "body", isErased);
  }

  private long forgetIn(String table, String key, String body, Predicate<String> isErased)
      throws SQLException {
    if (!mayExist.test(table)) {
      return 0;
    }
    long deleted = 0;
    for (Place last = Place.startOf(tenant); last != null; ) {
      List<Row> rows = rowsAfter(last, table, key, body);
      for (Row row : rows) {
        if (isErased.test(row.contents)) {
          sql.update(
              "DELETE FROM %s WHERE tenant = ? AND %s = ?".formatted(table, key),
              tenant,
              row.place.key());
          deleted++;
        }
      }
      last = rows.size() < CHUNK ? null : rows.get(CHUNK - 1).place;
    }
    return deleted;
  }

  private List<Row> rowsAfter(Place last, String table, String key, String body)
      throws SQLException {
    try {
      return sql.query(
          "SELECT %1$s, %2$s FROM %3$s WHERE tenant = ? AND %1$s > ? ORDER BY tenant, %1$s LIMIT %4$s"
              .formatted(key, body, table, CHUNK),
          row ->
              new Row(
                  Place.at(tenant, row.getBytes(1)),
                  asText(row.getBytes(1)) + asText(row.getBytes(2))),
          tenant,
          last.key());
    } catch (SQLException e) {
      if (isMissingTable.test(e)) {
        return List.of();
      }
      throw e;
    }
  }

  /** One character for each byte, so that bytes can be searched for. */
  private static String asText(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
