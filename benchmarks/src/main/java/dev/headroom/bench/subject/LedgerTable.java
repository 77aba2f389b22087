package dev.headroom.bench.subject;

import dev.headroom.bench.servers.Engine;
import dev.headroom.bench.servers.Sandbox;
import java.sql.SQLException;

/** Counts the ledger's requests, which the API can only look up one by one. */
final class LedgerTable {
  private final Sandbox database;
  private final String isRequest;

  LedgerTable(Sandbox database) throws SQLException {
    this.database = database;
    // A baseline may have the first layout, in which the keys of history begin with F5 or above.
    String keys =
        "information_schema.columns WHERE table_schema = '%s' AND column_name = 'ledger_key'";
    String history = database.engine() == Engine.MYSQL ? "X'F5'" : "'\\xF5'";
    this.isRequest =
        database.count(keys.formatted(database.name())) > 0
            ? "ledger_key < " + history
            : "kind = 'R'";
  }

  long requests() throws SQLException {
    return database.count("headroom_ledger WHERE " + isRequest);
  }
}
