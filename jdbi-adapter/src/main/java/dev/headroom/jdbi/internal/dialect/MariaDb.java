package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/** MariaDB 10.11 and later. */
class MariaDb extends MySql {
  private static final int CHANGED_SINCE_SNAPSHOT = 1020;
  private static final int STATEMENT_TIMEOUT = 1969;
  private static final int CONNECTION_KILLED = 1927;

  private final boolean snapshotIsolation;

  MariaDb(Version version, boolean snapshotIsolation) {
    super(version);
    this.snapshotIsolation = snapshotIsolation;
  }

  @Override
  Dialect with(Predicate<String> isOn) {
    boolean snapshots = isOn.test("innodb_snapshot_isolation");
    return isOn.test("wsrep_on") ? new Galera(version, snapshots) : new MariaDb(version, snapshots);
  }

  /**
   * With snapshot isolation, the default since 11.6.2, locking a row that has changed since the
   * caller's first read would roll the caller back. A busy counter has always changed.
   */
  @Override
  public Runnable join(Handle handle, Duration patience) {
    return snapshotIsolation
        ? override(handle, Map.of("innodb_snapshot_isolation", "OFF"))
        : super.join(handle, patience);
  }

  @Override
  public String selectToLock(Duration patience) {
    return isUnderASecond(patience)
        ? "SET STATEMENT max_statement_time = " + patience.toMillis() / 1000.0 + " FOR SELECT "
        : "SELECT ";
  }

  @Override
  boolean hasRowAlias() {
    return false;
  }

  @Override
  String isolationVariable() {
    return version.atLeast(11, 1, 1) ? super.isolationVariable() : "tx_isolation";
  }

  @Override
  public Kind classify(SQLException e) {
    return switch (e.getErrorCode()) {
      case CHANGED_SINCE_SNAPSHOT -> Kind.ROLLED_BACK;
      case STATEMENT_TIMEOUT -> Kind.LOCKED;
      case CONNECTION_KILLED -> Kind.UNAVAILABLE;
      default -> super.classify(e);
    };
  }
}
