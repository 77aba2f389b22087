package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** MariaDB 10.11.15 and later. */
class MariaDb extends MySql {
  private static final int CHANGED_SINCE_SNAPSHOT = 1020;
  private static final int STATEMENT_TIMEOUT = 1969;
  private static final int CONNECTION_KILLED = 1927;

  private final boolean snapshotIsolation;

  MariaDb(Version version, boolean snapshotIsolation) {
    super(version);
    this.snapshotIsolation = snapshotIsolation;
  }

  /** Before each series' fix of MDEV-27898, a view on JSON_TABLE needs rights on all databases. */
  static boolean isSupported(Version version) {
    return switch (version.major() + "." + version.minor()) {
      case "10.11" -> version.patch() >= 15;
      case "11.4" -> version.patch() >= 9;
      case "11.8" -> version.patch() >= 4;
      default -> version.atLeast(12, 1, 2);
    };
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
  public Runnable join(SqlConnection db, Duration lockWait) {
    if (!snapshotIsolation) {
      return super.join(db, lockWait);
    }
    // The user variable saves a round trip. Proxies pin a session for this setting regardless.
    Sql.of("SET @headroom = @@innodb_snapshot_isolation, SESSION innodb_snapshot_isolation = OFF")
        .update(db);
    return () -> Sql.of("SET SESSION innodb_snapshot_isolation = @headroom").update(db);
  }

  @Override
  public String selectToLock(Duration lockWait) {
    return isUnderASecond(lockWait)
        ? "SET STATEMENT max_statement_time = " + lockWait.toMillis() / 1000.0 + " FOR SELECT "
        : "SELECT ";
  }

  /**
   * Given several keys in a condition, a DELETE reads and locks all the tenant's rows, even with an
   * index hint. A join from the keys looks each one up.
   */
  @Override
  public Sql delete(Table table, List<@Nullable Object[]> keys) {
    StringJoiner selectKey = new StringJoiner(", ", "SELECT ", "");
    StringJoiner matches = new StringJoiner(" AND ", " ON ", "");
    for (String column : table.keys) {
      selectKey.add("? AS given_" + column);
      matches.add(column + " = " + asStored(column).formatted("given_" + column));
    }
    // Safe-update mode takes the read of the given keys for a full scan.
    return Sql.of("SET STATEMENT sql_safe_updates = 0 FOR DELETE " + table.name + " FROM (")
        .repeat(selectKey.toString(), " UNION ALL ", keys)
        .add(") given STRAIGHT_JOIN " + byPrimaryKey(table.name) + matches);
  }

  /** A value in another character set than its column's would not be looked up in the key. */
  private static String asStored(String column) {
    return switch (column) {
      case "tenant", "kind" -> "CONVERT(%s USING ascii) COLLATE ascii_bin";
      case "subject" -> "CONVERT(%s USING utf8mb4) COLLATE utf8mb4_nopad_bin";
      default -> "%s";
    };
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

  @Override
  public String selectManyKeys() {
    return select();
  }
}
