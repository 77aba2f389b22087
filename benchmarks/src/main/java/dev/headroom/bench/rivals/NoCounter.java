package dev.headroom.bench.rivals;

import dev.headroom.bench.servers.Sandbox;
import java.sql.Connection;
import java.sql.SQLException;

/** Not a rival but a ceiling: the cheapest transaction that still records the request's id. */
public final class NoCounter extends SqlCounters {
  /** The ledger insert and the business inserts, and no counter at all. */
  public static final Rival LEDGER_ONLY =
      Rival.of("no-counter", (site, shelf) -> new NoCounter(site.sandbox(), shelf));

  private NoCounter(Sandbox database, Shelf shelf) throws SQLException {
    super(database, shelf, 1);
  }

  @Override
  Answer attempt(Connection connection, String id, int[] items) throws SQLException {
    record(connection, id, items);
    return Answer.APPLIED;
  }

  @Override
  public Totals totals() throws SQLException {
    Totals totals = super.totals();
    return new Totals(totals.ledgerRows().orElseThrow(), totals.ledgerRows(), totals.orders());
  }
}
