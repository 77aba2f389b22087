package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The twenty lines of SQL that Headroom replaces. */
public final class Recipe extends SqlCounters {

  /** No-op upsert (in id order), conditional UPDATE, ledger insert, commit. */
  public static final Rival PLAIN =
      Rival.of("recipe", (site, shelf) -> new Recipe(site.sandbox(), shelf, false));

  /** The recipe with every insert before the counter is locked. */
  public static final Rival UPDATE_LAST =
      Rival.of("recipe-update-last", (site, shelf) -> new Recipe(site.sandbox(), shelf, true));

  private final boolean updateLast;
  private final String onConflict;

  private Recipe(Sandbox database, Shelf shelf, boolean updateLast) throws SQLException {
    super(database, shelf, 1);
    this.updateLast = updateLast;
    this.onConflict =
        database.engine() == Engine.MYSQL
            ? " ON DUPLICATE KEY UPDATE id = id"
            : " ON CONFLICT DO NOTHING";
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    if (updateLast) {
      record(connection, id, items);
      return Answer.of(take(connection, items));
    }
    if (!take(connection, items)) {
      return Answer.REJECTED;
    }
    record(connection, id, items);
    return Answer.APPLIED;
  }

  private boolean take(Connection connection, int[] items) throws SQLException {
    int[] ordered = items.clone();
    Arrays.sort(ordered);
    Object[] values = new Object[2 * ordered.length];
    for (int i = 0; i < ordered.length; i++) {
      values[2 * i] = ordered[i];
      values[2 * i + 1] = shelf.units();
    }
    Jdbc.update(
        connection,
        "INSERT INTO counter VALUES " + Jdbc.times(ordered.length, "(?, ?, 0)") + onConflict,
        values);
    if (ordered.length == 1) {
      return takeIfItFits(connection, ordered[0], 1);
    }
    String all =
        "UPDATE counter SET used = used + 1 WHERE used + 1 <= quota AND id IN ("
            + Jdbc.times(ordered.length, "?")
            + ")";
    return Jdbc.update(connection, all, IntStream.of(ordered).boxed().toArray()) == ordered.length;
  }
}
