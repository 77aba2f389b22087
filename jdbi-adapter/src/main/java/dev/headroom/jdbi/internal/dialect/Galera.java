package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;

/**
 * A node of a MariaDB Galera cluster. It applies the other nodes' commits some time after they were
 * answered, and a verdict that writes no counter conflicts with none of them. So the node is made
 * to catch up first, which it does only before the first statement of a transaction.
 */
final class Galera extends MariaDb {
  private static final int NODE_NOT_READY = 1047;
  private static final String CAUGHT_UP = "SET STATEMENT wsrep_sync_wait = 1 FOR ";

  Galera(Version version, boolean snapshotIsolation) {
    super(version, snapshotIsolation);
  }

  @Override
  public String select() {
    return CAUGHT_UP + "SELECT ";
  }

  /** Not a session setting, which a driver that moves to another node would silently lose. */
  @Override
  void begin(SqlConnection db) {
    Sql.of(CAUGHT_UP + "START TRANSACTION").update(db);
  }

  @Override
  public Runnable join(SqlConnection db, Duration lockWait) {
    Sql.of(select() + "1").query(db, (row, context) -> true);
    return super.join(db, lockWait);
  }

  @Override
  public boolean locksAreLocal() {
    return true;
  }

  @Override
  public Kind classify(SQLException e) {
    return e.getErrorCode() == NODE_NOT_READY ? Kind.UNAVAILABLE : super.classify(e);
  }
}
