package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Jdbc;
import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;

/** Reads the counter, decides in Java, and writes it back. */
public final class RowLocks extends SqlCounters {
  /** SELECT FOR UPDATE, UPDATE, ledger insert, commit. */
  public static final Rival PESSIMISTIC =
      Rival.of("pessimistic", (site, shelf) -> new RowLocks(site.sandbox(), shelf, " FOR UPDATE"));

  /** SELECT, UPDATE if unchanged, ledger insert, commit; 20 attempts with random back-off. */
  public static final Rival OPTIMISTIC =
      Rival.of("optimistic", (site, shelf) -> new RowLocks(site.sandbox(), shelf, ""));

  private final String read;

  RowLocks(Sandbox database, Shelf shelf, String lock) throws SQLException {
    super(database, shelf, 1);
    this.read = "SELECT used FROM counter WHERE id = ?" + lock;
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    long used = Jdbc.number(connection, read, items[0]).orElseThrow();
    if (used >= shelf.units()) {
      return Answer.REJECTED;
    }
    // "used" only grows, so it serves as the version.
    String write = "UPDATE counter SET used = ? WHERE id = ? AND used = ?";
    if (Jdbc.update(connection, write, used + 1, items[0], used) == 0) {
      return Answer.REFUSED;
    }
    record(connection, id, items);
    return Answer.APPLIED;
  }
}
