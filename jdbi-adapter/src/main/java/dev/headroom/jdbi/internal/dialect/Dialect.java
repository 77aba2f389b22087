package dev.headroom.jdbi.internal.dialect;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.SchemaException;
import dev.headroom.spi.StoreException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One database's SQL syntax and error codes. */
public interface Dialect {
  /** Returns the dialect of the connected database, and never guesses. */
  static Dialect of(DatabaseMetaData database, SqlConnection db) throws SQLException {
    MySql.refuseUnsafeDriverModes(String.valueOf(database.getURL()));
    String product = database.getDatabaseProductName();
    boolean mySqlFamily = product.equals("MySQL") || product.equals("MariaDB");
    boolean sharded = ShardingSphere.isBehind(database);
    String announced = database.getDatabaseProductVersion();
    String version = mySqlFamily && !sharded ? MySql.serverVersion(db, announced) : announced;
    // Either family's driver may be talking to either server; only the version text tells.
    boolean mariaDb = version.contains("MariaDB");
    Version number = Version.parse(mariaDb ? version.replaceFirst("^5\\.5\\.5-", "") : version);
    // Before 8.0.20, the views' collation cannot be compared with others (Bug#30350111).
    boolean supportedMySql = mySqlFamily && !mariaDb && number.atLeast(8, 0, 20);
    if (sharded) {
      if (supportedMySql && product.equals("MySQL")) {
        return new ShardingSphere(number);
      }
      throw new SchemaException(
          "Behind ShardingSphere, Headroom supports only MySQL 8.0.20+, not %s %s"
              .formatted(product, version),
          null);
    }
    if (mariaDb && MariaDb.isSupported(number)) {
      return new MariaDb(number, false);
    }
    if (supportedMySql) {
      return new MySql(number);
    }
    if (product.equals("PostgreSQL") && number.atLeast(15, 0, 0)) {
      return new PostgreSql();
    }
    if (product.equals("H2") && number.atLeast(2, 2, 0)) {
      return new H2();
    }
    throw new SchemaException(
        "Headroom does not support %s %s. Use MySQL 8.0.20+, MariaDB 10.11.15+ (11.4.9+, 11.8.4+, 12.1.2+), PostgreSQL 15+ or H2 2.2+"
            .formatted(product, version),
        null);
  }

  /**
   * Returns this dialect as the server's settings require it.
   *
   * @throws SchemaException if Headroom cannot work with those settings
   */
  default Dialect fitTo(SqlConnection db) {
    return this;
  }

  /** Returns how it takes a whole transaction in one round trip, if it can. */
  default Optional<Pipelining> pipelining() {
    return Optional.empty();
  }

  /** Returns the folder of its schema files. */
  String schemaFolder();

  /** Returns how many keys a condition may list and still be served by the primary key. */
  default int maxKeys() {
    return 500;
  }

  /** Names a table so that it is read, and locked, by its primary key. */
  default String byPrimaryKey(String table) {
    return table;
  }

  /** Deletes rows by their whole primary keys, and locks no others. */
  default Sql delete(Table table, List<@Nullable Object[]> keys) {
    return table.whereKeys("DELETE FROM " + table.name, keys);
  }

  /**
   * Returns the rows as a table whose text is the same for any number of them, so that the server
   * need not parse and plan each batch anew. It is empty where a list of the rows is cheaper.
   */
  default Optional<Sql> asTable(List<@Nullable Object[]> rows) {
    return Optional.empty();
  }

  default Sql insert(Table table, List<@Nullable Object[]> rows) {
    return asTable(rows).map(table::insertFrom).orElseGet(() -> table.insert(rows));
  }

  /** Returns the start of a plain SELECT, which must see all that has been committed. */
  default String select() {
    return "SELECT ";
  }

  /** As {@link #select}, for a condition that lists more than {@link #maxKeys} keys. */
  default String selectManyKeys() {
    return select();
  }

  /**
   * Returns whether the tables are InnoDB's, with its gap locks and its lock waits in whole
   * seconds.
   */
  default boolean isInnoDb() {
    return false;
  }

  /** Returns the start of a locking SELECT, up to its columns. */
  default String selectToLock(Duration lockWait) {
    return "SELECT ";
  }

  /** Returns the end of a locking SELECT. */
  default String forUpdate(Duration lockWait) {
    return lockWait.isZero() ? " FOR UPDATE NOWAIT" : " FOR UPDATE";
  }

  /** Inserts the rows that are absent, and returns true only if all were. */
  @CanIgnoreReturnValue
  boolean claim(SqlConnection db, Table table, List<@Nullable Object[]> rows);

  /** Inserts the counters that are absent, in a way that cannot deadlock with what follows. */
  default void createCounters(SqlConnection db, Table counters, List<@Nullable Object[]> rows) {
    claim(db, counters, rows);
  }

  Sql upsert(Table table, List<@Nullable Object[]> rows);

  /** Returns how to select a ledger row's subject as UTF-8 bytes. */
  default String subject() {
    return "subject";
  }

  /** Returns the argument for a name or key that the stock view shows. */
  default Object viewText(String text) {
    return text;
  }

  /**
   * Sets a borrowed connection up for Headroom's own transactions.
   *
   * @param idleTimeout how long the server should let a transaction sit idle, so that it frees the
   *     locks of a client that has vanished
   * @param exclusive whether only batches use the connection, so that its settings may stay
   */
  Session takeOver(SqlConnection db, Duration idleTimeout, boolean exclusive) throws SQLException;

  /** Adjusts a caller's connection for one joined write, and returns how to undo that. */
  default Runnable join(SqlConnection db, Duration lockWait) {
    return () -> {};
  }

  /**
   * Returns whether a connection only stands for others, which it opens as statements need them. It
   * has no socket to time out, and once it has used a server, its commits depend on that server.
   */
  default boolean isRouted() {
    return false;
  }

  /**
   * Returns whether a lock holds on one node only, which may lag behind the others. Then only the
   * rows that a transaction writes are checked against theirs, when it commits.
   */
  default boolean locksAreLocal() {
    return false;
  }

  /** Returns whether any error spoils the transaction until it returns to a savepoint. */
  default boolean errorsAbortTransaction() {
    return false;
  }

  /** Asks whether a lock timeout rolls back the whole transaction, and not just its statement. */
  default boolean lockTimeoutsEndTransaction(SqlConnection db) {
    return false;
  }

  /** Returns what to select for the server's time, in microseconds since the epoch in any zone. */
  String epochMicros();

  StoreException.Kind classify(SQLException e);

  /** Returns whether a commit that failed so has certainly not happened. */
  default boolean refusedCommit(SQLException e) {
    return classify(e) == StoreException.Kind.ROLLED_BACK
        || String.valueOf(e.getSQLState()).startsWith("23");
  }

  /** Returns whether the error is that of a server or session that works, but takes no writes. */
  default boolean refusesWrites(SQLException e) {
    return false;
  }

  /** Returns false for a missing table, if the server would log a statement that names one. */
  default boolean mayHave(SqlConnection db, String table) {
    return true;
  }

  /** Returns the schema of Headroom's tables, if new tables would be made in another. */
  default Optional<String> otherSchemaOfTables(SqlConnection db) {
    return Optional.empty();
  }

  boolean isMissingTable(SQLException e);

  /** Some servers do not tell an account without rights on a table whether the table exists. */
  default boolean isMissingOrHiddenTable(SQLException e) {
    return isMissingTable(e);
  }

  static boolean isConnectionLost(SQLException e) {
    return e instanceof SQLRecoverableException
        // MariaDB's driver gives this type to every server error that it does not know, and to a
        // parameter that is not set, which is class 07.
        || (e instanceof SQLTransientConnectionException
            && e.getErrorCode() <= 0
            && !String.valueOf(e.getSQLState()).startsWith("07"))
        || e instanceof SQLNonTransientConnectionException
        || String.valueOf(e.getSQLState()).startsWith("08");
  }

  /** A connection that {@link #takeOver} has set up. */
  interface Session {
    /**
     * Runs before each transaction, which must be READ COMMITTED. A statement may be left to {@code
     * send}.
     */
    void begin(Duration lockWait, Consumer<Sql> send);

    /** Leaves the connection as it was found. */
    void restore() throws SQLException;
  }
}
