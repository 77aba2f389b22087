package dev.headroom.jdbi.internal.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.SchemaException;
import dev.headroom.spi.StoreException.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL 8.0.20 and later, on InnoDB. */
class MySql implements Dialect {
  private static final int TABLE_ACCESS_DENIED = 1142;
  private static final int NO_SUCH_TABLE = 1146;
  private static final int DEADLOCK = 1213;
  private static final int LOCK_WAIT_TIMEOUT = 1205;
  private static final int LOCK_TABLE_FULL = 1206;
  private static final int LOCK_NOWAIT = 3572;
  private static final int STATEMENT_TIMEOUT = 3024;
  private static final int SERVER_SHUTDOWN = 1053;
  private static final int SERVER_READ_ONLY = 1290;
  private static final int SESSION_READ_ONLY = 1792;
  private static final int QUERY_INTERRUPTED = 1317;
  private static final int READ_ONLY_MODE = 1836;
  private static final int IDLE_DISCONNECT = 4031;
  private static final Pattern TRANSACTION_REPLAY =
      Pattern.compile("(?i)[?&]transactionReplay(=true|=1|=?(&|$))");

  final Version version;

  MySql(Version version) {
    this.version = version;
  }

  static void refuseUnsafeDriverModes(String url) {
    if (url.matches("(?i)jdbc:mysql(\\+srv)?:(loadbalance|replication):.*")) {
      // A replication connection reports the URL that the driver made up to balance its sources.
      boolean replication = url.contains(":replication:") || url.contains("internally_generated");
      throw new SchemaException(
          "Give Headroom the primary's URL, and not jdbc:mysql:"
              + (replication ? "replication:, which balances its sources" : "loadbalance:")
              + ". The driver may move to another server at each commit, and would leave"
              + " Headroom's session settings behind",
          null);
    }
    // The driver would repeat a transaction's statements on a new connection, whatever they return.
    if (TRANSACTION_REPLAY.matcher(url).find()) {
      throw new SchemaException(
          "Turn the driver's transactionReplay off: it can sell a unit twice. Headroom retries by"
              + " itself after a lost connection",
          null);
    }
  }

  static String serverVersion(SqlConnection db, String announced) {
    try {
      return db.server().mySqlVersion();
    } catch (RuntimeException onlyClaimsToBeMySql) {
      db.rethrowIfLost(onlyClaimsToBeMySql);
      return announced;
    }
  }

  @Override
  public String epochMicros() {
    return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6))";
  }

  @Override
  public Dialect fitTo(SqlConnection db) {
    Map<String, String> settings = db.server().mySqlSettings();
    Predicate<String> isOn = name -> "ON".equals(settings.get(name));
    if (isOn.test("log_bin")
        && isOn.test("sql_log_bin")
        && "STATEMENT".equals(settings.get("binlog_format"))) {
      throw new SchemaException(
          "With binlog_format=STATEMENT the server refuses Headroom's writes, which are READ"
              + " COMMITTED. Set binlog_format to ROW or MIXED",
          null);
    }
    // Connector/J learns the mode only while it connects.
    if (db.server().lengthOnArrival("\\") != 1) {
      throw new SchemaException(
          "The driver does not know of the session's NO_BACKSLASH_ESCAPES, and would store each"
              + " backslash twice. Set sql_mode in the URL's sessionVariables, and not in the pool's"
              + " initial SQL",
          null);
    }
    return with(isOn);
  }

  Dialect with(Predicate<String> isOn) {
    return this;
  }

  @Override
  public Optional<Pipelining> pipelining() {
    return isRouted() || locksAreLocal()
        ? Optional.empty()
        : Optional.of(new MySqlPipelining(this));
  }

  @Override
  public String schemaFolder() {
    return "mysql";
  }

  @Override
  public boolean isInnoDb() {
    return true;
  }

  /** Left to itself, the optimizer scans a small table, and so locks all of it. */
  @Override
  public String byPrimaryKey(String table) {
    return table + " FORCE INDEX (PRIMARY)";
  }

  /**
   * The optimizer sets a key's greatest length aside for each one listed. At about 4,000 keys that
   * passes its default allowance of 8 MB, and it reads all of the tenant's rows instead.
   */
  @Override
  public String selectManyKeys() {
    return select() + "/*+ SET_VAR(range_optimizer_max_mem_size = 33554432) */ ";
  }

  /** FORCE INDEX needs the multi-table form of DELETE, which scans a small table regardless. */
  @Override
  public Sql delete(Table table, List<@Nullable Object[]> keys) {
    return table.whereKeys(
        "DELETE /*+ INDEX(" + table.name + " PRIMARY) */ FROM " + table.name, keys);
  }

  @Override
  public boolean lockTimeoutsEndTransaction(SqlConnection db) {
    return db.server().number("@@innodb_rollback_on_timeout") != 0;
  }

  /** The lock wait timeout counts whole seconds; a statement's time limit is finer. */
  @Override
  public String selectToLock(Duration lockWait) {
    return isUnderASecond(lockWait)
        ? "SELECT /*+ MAX_EXECUTION_TIME(" + lockWait.toMillis() + ") */ "
        : "SELECT ";
  }

  static boolean isUnderASecond(Duration lockWait) {
    return !lockWait.isZero() && lockWait.toSeconds() == 0;
  }

  /**
   * An inserted row counts 1 and a changed one 2, whatever the driver's {@code useAffectedRows}. An
   * unchanged one would count 1 or 0, so a row that exists is made to change.
   */
  @Override
  public boolean claim(SqlConnection db, Table table, List<@Nullable Object[]> rows) {
    Sql insert = table.insert(rows).add(" ON DUPLICATE KEY UPDATE touched = 1 - touched");
    return insert.update(db) == rows.size();
  }

  /** INSERT IGNORE would take a shared lock, and deadlock with the UPDATE that follows. */
  @Override
  public void createCounters(SqlConnection db, Table counters, List<@Nullable Object[]> rows) {
    counters.insert(rows).add(" ON DUPLICATE KEY UPDATE version = version").update(db);
  }

  @Override
  public Sql upsert(Table table, List<@Nullable Object[]> rows) {
    return table
        .insert(rows)
        .add(
            hasRowAlias()
                ? " AS new ON DUPLICATE KEY UPDATE " + table.assignments(c -> "new." + c)
                : " ON DUPLICATE KEY UPDATE " + table.assignments(c -> "VALUES(" + c + ")"));
  }

  /** The alias replaces VALUES(), which MySQL has deprecated. */
  boolean hasRowAlias() {
    return true;
  }

  /** It is text, for the views, and would come in the connection's character set. */
  @Override
  public String subject() {
    return "CAST(subject AS BINARY)";
  }

  /** Bytes arrive whole, whatever the connection's character set. */
  @Override
  public Object viewText(String text) {
    return text.getBytes(UTF_8);
  }

  String isolationVariable() {
    return "transaction_isolation";
  }

  /** Returns the session variables of Headroom's own transactions. */
  private Map<String, String> ownSession(Duration idleTimeout) {
    Map<String, String> values = new LinkedHashMap<>();
    values.put(isolationVariable(), "READ-COMMITTED");
    values.put("innodb_lock_wait_timeout", "1");
    // For metadata locks. The server would otherwise go on waiting long after the client has left.
    values.put("lock_wait_timeout", Long.toString(wholeSeconds(idleTimeout)));
    values.put("wait_timeout", Long.toString(wholeSeconds(idleTimeout)));
    return values;
  }

  /** Only with literals: a proxy can replay those on another server connection. */
  private void set(SqlConnection db, Map<String, String> values) {
    StringJoiner set = new StringJoiner(", ", "SET ", "");
    values.forEach(
        (name, value) ->
            set.add(
                "SESSION "
                    + name
                    + " = "
                    + (name.equals(isolationVariable()) ? "'" + value + "'" : value)));
    Sql.of(set.toString()).update(db);
  }

  @Override
  public Session takeOver(SqlConnection db, Duration idleTimeout, boolean exclusive)
      throws SQLException {
    Map<String, String> own = ownSession(idleTimeout);
    Map<String, String> found = new LinkedHashMap<>();
    if (exclusive) {
      // The server would end the session while it is idle in its pool.
      found.put("wait_timeout", "DEFAULT");
      db.sendLiterals();

    } else {
      // Without Jdbi, whose handle a transaction that only writes never opens.
      try (Statement statement = db.jdbc().createStatement();
          ResultSet row = statement.executeQuery("SELECT @@" + String.join(", @@", own.keySet()))) {
        row.next();
        for (String name : own.keySet()) {
          found.put(name, row.getString(found.size() + 1));
        }
      }
    }
    set(db, own);
    return new Session() {
      private long seconds = 1;

      @Override
      public void begin(Duration lockWait, Consumer<Sql> send) {
        long wanted = wholeSeconds(lockWait);
        if (wanted != seconds) {
          Sql.of("SET SESSION innodb_lock_wait_timeout = " + wanted).update(db);
          seconds = wanted;
        }
        MySql.this.begin(db);
      }

      @Override
      public void restore() {
        set(db, found);
      }
    };
  }

  /** Begins one of Headroom's own transactions. With autocommit off, its first statement does. */
  void begin(SqlConnection db) {}

  static long wholeSeconds(Duration time) {
    return Math.max(1, time.plusMillis(999).toSeconds());
  }

  /** Goes by vendor code: Connector/J gives a deadlock and a lock wait the same SQLState. */
  @Override
  public Kind classify(SQLException e) {
    return switch (e.getErrorCode()) {
      case DEADLOCK, LOCK_TABLE_FULL -> Kind.ROLLED_BACK;
      case LOCK_WAIT_TIMEOUT, LOCK_NOWAIT, STATEMENT_TIMEOUT, QUERY_INTERRUPTED -> Kind.LOCKED;
      case SERVER_SHUTDOWN, IDLE_DISCONNECT -> Kind.UNAVAILABLE;
      default -> {
        if (refusesWrites(e) || Dialect.isConnectionLost(e)) {
          yield Kind.UNAVAILABLE;
        }
        yield e instanceof SQLTimeoutException ? Kind.LOCKED : Kind.OTHER;
      }
    };
  }

  /** As after a failover. Connector/J may refuse the write itself, without a code. */
  @Override
  public boolean refusesWrites(SQLException e) {
    return switch (e.getErrorCode()) {
      case SERVER_READ_ONLY, SESSION_READ_ONLY, READ_ONLY_MODE -> true;
      default -> String.valueOf(e.getMessage()).startsWith("Connection is read-only");
    };
  }

  @Override
  public boolean refusedCommit(SQLException e) {
    // Behind a router, another shard may have committed.
    return Dialect.super.refusedCommit(e) || (refusesWrites(e) && !isRouted());
  }

  @Override
  public boolean isMissingTable(SQLException e) {
    return e.getErrorCode() == NO_SUCH_TABLE;
  }

  @Override
  public boolean isMissingOrHiddenTable(SQLException e) {
    return isMissingTable(e) || e.getErrorCode() == TABLE_ACCESS_DENIED;
  }
}
