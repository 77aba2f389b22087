package dev.headroom.jdbi.internal.dialect;

import dev.headroom.SchemaException;
import dev.headroom.spi.StoreException.Kind;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 15 and later. */
final class PostgreSql implements Dialect {
  /**
   * A batch waits only briefly for a lock. The server logs each such timeout, with its statement.
   */
  static final String HARMLESS = "/* Headroom: harmless if it gives up on a lock */ ";

  private static final int LEAST_FOR_ARRAYS = 8;

  private static final String UNDEFINED_TABLE = "42P01";
  private static final String SERIALIZATION_FAILURE = "40001";
  private static final String DEADLOCK = "40P01";
  private static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final String QUERY_CANCELED = "57014";
  private static final String READ_ONLY = "25006";
  private static final String IDLE_SESSION = "57P05";
  private static final String IDLE_IN_TRANSACTION = "25P03";
  private static final String ADMIN_SHUTDOWN = "57P01";
  private static final String CRASH_SHUTDOWN = "57P02";
  private static final String STARTING_UP = "57P03";

  @Override
  public Dialect fitTo(SqlConnection db) {
    String encoding = db.server().postgreSqlEncoding();
    if (!encoding.equals("UTF8")) {
      throw new SchemaException(
          "The database's encoding is "
              + encoding
              + ", which cannot hold every key and id. Use a database created with ENCODING 'UTF8'",
          null);
    }
    Optional<String> denied = db.server().postgreSqlUserWhoLacksTheFunction();
    if (denied.isPresent()) {
      throw new SchemaException(
          "This account may not run the function that Headroom's indexes call. Run: GRANT EXECUTE"
              + " ON FUNCTION headroom_text TO "
              + denied.get(),
          null);
    }
    return this;
  }

  @Override
  public Optional<Pipelining> pipelining() {
    return Optional.of(new PostgreSqlPipelining(this));
  }

  @Override
  public String selectToLock(Duration lockWait) {
    return HARMLESS + "SELECT ";
  }

  /** One array for each column. */
  @Override
  public Optional<Sql> asTable(List<@Nullable Object[]> rows) {
    if (rows.size() < LEAST_FOR_ARRAYS) {
      return Optional.empty();
    }
    Object[] columns = new Object[rows.get(0).length];
    Arrays.setAll(columns, column -> new PostgreSqlArray(rows, column));
    return Optional.of(Sql.of("unnest(?" + ",?".repeat(columns.length - 1) + ")", columns));
  }

  @Override
  public String schemaFolder() {
    return "postgresql";
  }

  @Override
  public boolean claim(SqlConnection db, Table table, List<@Nullable Object[]> rows) {
    return insert(table, rows).add(" ON CONFLICT DO NOTHING").update(db) == rows.size();
  }

  @Override
  public Sql upsert(Table table, List<@Nullable Object[]> rows) {
    return insert(table, rows)
        .add(
            " ON CONFLICT ("
                + String.join(", ", table.keys)
                + ") DO UPDATE SET "
                + table.assignments(c -> "EXCLUDED." + c));
  }

  /** Text cannot hold a NUL, so no key that a listing page joins on has one either. */
  @Override
  public Object viewText(String text) {
    return text.replace('\0', '\uFFFD');
  }

  /** Every setting ends with its transaction, which also suits a pooler in transaction mode. */
  @Override
  public Session takeOver(SqlConnection db, Duration idleTimeout, boolean exclusive) {
    return new Session() {
      @Override
      public void begin(Duration lockWait, Consumer<Sql> send) {
        // Rounded, so that the text repeats and the driver can keep the statement prepared.
        long millis = Math.max(1, (lockWait.toMillis() + 9) / 10 * 10);
        send.accept(
            Sql.of(
                "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = "
                    + millis
                    + "; SET LOCAL idle_in_transaction_session_timeout = "
                    + idleTimeout.toMillis()));
      }

      @Override
      public void restore() {}
    };
  }

  @Override
  public boolean errorsAbortTransaction() {
    return true;
  }

  @Override
  public Kind classify(SQLException e) {
    return switch (String.valueOf(e.getSQLState())) {
      case SERIALIZATION_FAILURE, DEADLOCK -> Kind.ROLLED_BACK;
      case LOCK_NOT_AVAILABLE, QUERY_CANCELED -> Kind.LOCKED;
      case READ_ONLY,
          IDLE_SESSION,
          IDLE_IN_TRANSACTION,
          ADMIN_SHUTDOWN,
          CRASH_SHUTDOWN,
          STARTING_UP ->
          Kind.UNAVAILABLE;
      default -> Dialect.isConnectionLost(e) ? Kind.UNAVAILABLE : Kind.OTHER;
    };
  }

  /**
   * A deferred constraint or trigger may raise any error. Only with these classes, of the
   * connection, the server or its disk, may the commit have been written.
   */
  @Override
  public boolean refusedCommit(SQLException e) {
    String state = e.getSQLState();
    return state != null && !state.matches("(08|53|57|58|XX).*|40003|");
  }

  @Override
  public String epochMicros() {
    return "CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)";
  }

  @Override
  public boolean refusesWrites(SQLException e) {
    return READ_ONLY.equals(e.getSQLState());
  }

  @Override
  public boolean mayHave(SqlConnection db, String table) {
    return db.server().postgreSqlHas(table);
  }

  @Override
  public Optional<String> otherSchemaOfTables(SqlConnection db) {
    return db.server().postgreSqlLaterSchemaWithTheTables();
  }

  @Override
  public boolean isMissingTable(SQLException e) {
    return UNDEFINED_TABLE.equals(e.getSQLState());
  }
}
