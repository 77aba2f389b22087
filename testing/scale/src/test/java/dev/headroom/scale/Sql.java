package dev.headroom.scale;

import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** A test's own statements on one server. */
final class Sql {
  static final List<String> TABLES =
      List.of("headroom_counter", "headroom_ledger", "headroom_hold");

  private Sql() {}

  static void empty(String url) {
    Jdbi.create(url).useHandle(h -> TABLES.forEach(table -> h.execute("DELETE FROM " + table)));
  }

  static void run(String url, String script) {
    Jdbi.create(url).useHandle(handle -> handle.createScript(script).executeAsSeparateStatements());
  }

  static <T> List<T> list(Jdbi server, Class<T> type, String query, Object... arguments) {
    return server.withHandle(handle -> handle.select(query, arguments).mapTo(type).list());
  }
}
