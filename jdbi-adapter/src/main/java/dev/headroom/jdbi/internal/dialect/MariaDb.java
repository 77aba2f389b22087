package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;

/** MariaDB 10.11 and later, alone or in a Galera cluster. */
final class MariaDb extends MySql {
  private static final int CHANGED_SINCE_SNAPSHOT = 1020;
  private static final int STATEMENT_TIMEOUT = 1969;
  private static final int CONNECTION_KILLED = 1927;

  MariaDb(Version version) {
    super(version);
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
