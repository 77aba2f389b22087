package dev.headroom.bench.subject;

import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.servers.Sandbox;
import java.sql.SQLException;

/** Counts the ledger's requests, which the API can only look up one by one. */
final class LedgerTable {
  private LedgerTable() {}

  static long requests(Sandbox database) throws SQLException {
    // A baseline may have the first layout, in which the keys of history begin with F5 or above.
    boolean isFirstLayout = database.number("SELECT MAX(version) FROM headroom_schema") == 1;
    String history = database.engine() == Engine.MYSQL ? "X'F5'" : "'\\xF5'";
    return database.count(
        "headroom_ledger WHERE "
            + (isFirstLayout ? "ledger_key < " + history : "kind = 'R' AND position = 0"));
  }
}
