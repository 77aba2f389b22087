package dev.headroom.jdbi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jdbi.v3.core.Jdbi;

/** Searches every column of every one of Headroom's tables and views. */
public final class Traces {
  private Traces() {}

  /** Returns the name of each column that has the text somewhere. */
  public static Set<String> of(String text, Jdbi database) {
    return database.withHandle(
        handle -> {
          Set<String> columns = new TreeSet<>();
          List<String> tables =
              handle
                  .queryMetadata(
                      all ->
                          all.getTables(
                              all.getConnection().getCatalog(),
                              null,
                              "%",
                              new String[] {"TABLE", "BASE TABLE", "VIEW"}))
                  .map((row, context) -> row.getString("TABLE_NAME").toLowerCase(Locale.ROOT))
                  .list();
          tables.stream()
              .filter(table -> table.startsWith("headroom_"))
              .forEach(
                  table ->
                      handle
                          .select("SELECT * FROM " + table)
                          .mapToMap()
                          .forEach(
                              row ->
                                  row.forEach(
                                      (column, value) -> {
                                        if ((value instanceof byte[] bytes
                                                ? new String(bytes, UTF_8)
                                                : String.valueOf(value))
                                            .contains(text)) {
                                          columns.add(table + "." + column);
                                        }
                                      })));
          return columns;
        });
  }
}
