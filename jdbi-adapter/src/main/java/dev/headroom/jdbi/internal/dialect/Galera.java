package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * A node of a MariaDB Galera cluster. It applies the other nodes' commits some time after they were
 * answered, and a verdict that writes no counter conflicts with none of them. So the node is made
 * to catch up first, which it does only before the first statement of a transaction.
 */
final class Galera extends MariaDb {
  private static final int NODE_NOT_READY = 1047;

  /** The bits of wsrep_sync_wait for SELECT, for UPDATE and DELETE, and for INSERT. */
  private static final int BEFORE_READS_AND_WRITES = 1 | 2 | 4;

  Galera(Version version, boolean snapshotIsolation) {
    super(version, snapshotIsolation);
  }

  @Override
  public String select() {
    return "SET STATEMENT wsrep_sync_wait = 1 FOR SELECT ";
  }

  @Override
  Map<String, String> ownSession(Duration silence) {
    Map<String, String> values = super.ownSession(silence);
    values.put("wsrep_sync_wait", Integer.toString(BEFORE_READS_AND_WRITES));
    return values;
  }

  @Override
  public Runnable join(Handle handle, Duration patience) {
    Sql.of(select() + "1").query(handle, (row, context) -> true);
    return super.join(handle, patience);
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
