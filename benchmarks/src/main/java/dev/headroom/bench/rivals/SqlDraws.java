package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;

/** An amount from three warehouses in order of preference. The ledger keeps what each gave. */
public final class SqlDraws extends SqlCounters {
  /** Locks all three in id order, splits the amount, and writes it in one UPDATE. */
  public static final Rival LOCK_ALL =
      Rival.of("sql-lock-all", (site, shelf) -> new SqlDraws(site.sandbox(), shelf, false));

  /** Tries a conditional UPDATE of the nearest alone, and locks all three only if that is short. */
  public static final Rival NEAREST_FIRST =
      Rival.of("sql-nearest-first", (site, shelf) -> new SqlDraws(site.sandbox(), shelf, true));

  public static final int WAREHOUSES = 3;

  private final boolean nearestFirst;

  private SqlDraws(Sandbox database, Shelf shelf, boolean nearestFirst) throws SQLException {
    super(database, shelf, 1);
    this.nearestFirst = nearestFirst;
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    int nearest = items[0];
    int amount = Goods.amountOf(id);
    if (nearestFirst) {
      int[] taken = new int[WAREHOUSES];
      taken[nearest] = amount;
      record(connection, id, taken);
      if (takeIfItFits(connection, nearest, amount)) {
        return Answer.APPLIED;
      }
      // InnoDB keeps the row's lock, which would be out of order below.
      connection.rollback();
    }
    return split(connection, id, nearest, amount);
  }

  private Answer split(Connection connection, String id, int nearest, int amount)
      throws SQLException {
    long[] available =
        Jdbc.numbers(
            connection,
            "SELECT quota - used FROM counter WHERE id IN (0, 1, 2) ORDER BY id FOR UPDATE");
    int[] taken = new int[WAREHOUSES];
    int missing = amount;
    for (int step = 0; step < WAREHOUSES; step++) {
      int warehouse = (nearest + step) % WAREHOUSES;
      taken[warehouse] = (int) Math.min(missing, available[warehouse]);
      missing -= taken[warehouse];
    }
    if (missing > 0) {
      return Answer.REJECTED;
    }
    Jdbc.update(
        connection,
        "UPDATE counter SET used = used + CASE id WHEN 0 THEN ? WHEN 1 THEN ? ELSE ? END WHERE id IN (0, 1, 2)",
        taken[0],
        taken[1],
        taken[2]);
    record(connection, id, taken);
    return Answer.APPLIED;
  }
}
