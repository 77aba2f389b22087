package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;

/** The twenty lines of SQL that Headroom replaces. */
public final class Recipe extends SqlCounters {
  private static final String LACKS =
      "Exact and durable, but a counter takes one request a commit.";

  public static final Rival PLAIN =
      new Rival(
          "recipe",
          "No-op upsert (in id order), conditional UPDATE, ledger insert, commit.",
          LACKS,
          (site, shelf) -> new Recipe(site.sandbox(), shelf, false));

  public static final Rival UPDATE_LAST =
      new Rival(
          "recipe-update-last",
          "The recipe with every insert before the counter is locked.",
          LACKS,
          (site, shelf) -> new Recipe(site.sandbox(), shelf, true));

  public static final Rival NO_AUTOCOMMIT =
      new Rival(
          "recipe-tuned-pool",
          "The recipe on a pool with autocommit off, which saves two round trips.",
          LACKS,
          (site, shelf) -> new Recipe(site.sandbox(false), shelf, false));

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
    String rows = "(?, ?, 0)" + ", (?, ?, 0)".repeat(ordered.length - 1);
    Jdbc.update(connection, "INSERT INTO counter VALUES " + rows + onConflict, values);
    for (int item : ordered) {
      if (!takeIfItFits(connection, item)) {
        return false;
      }
    }
    return true;
  }
}
