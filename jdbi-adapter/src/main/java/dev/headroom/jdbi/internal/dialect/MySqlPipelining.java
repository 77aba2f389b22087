package dev.headroom.jdbi.internal.dialect;

import dev.headroom.spi.StoreException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Several statements in one string, which MySQL and MariaDB run until the first error. */
record MySqlPipelining(MySql dialect) implements Pipelining {

  private static final int DUPLICATE_KEY = 1062;
  private static final int OUT_OF_RANGE = 1690;
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(80);

  /**
   * Outside stored programs SQL has no assertion, but this sum overflows in every {@code sql_mode}.
   */
  private static final String FAILS_IF = Long.MAX_VALUE + " + ";

  @Override
  public Optional<String> obstacle(@Nullable String url) {
    if (url == null) {
      return Optional.of("the pool has no JDBC URL, to which allowMultiQueries could be added");
    }
    if (!SqlConnection.isOneServer(url)) {
      return Optional.of(
          "the URL is not the driver's own for one server. With several hosts or a wrapper, a"
              + " connection may move, and the driver must then see each commit");
    }
    return url.toLowerCase(Locale.ROOT).contains("allowmultiqueries=false")
        ? Optional.of("the URL has allowMultiQueries=false")
        : Optional.empty();
  }

  @Override
  public String url(String plain) {
    // Without the last, Connector/J asks the server before each string whether it may write.
    return plain
        + (plain.contains("?") ? "&" : "?")
        + "allowMultiQueries=true&useServerPrepStmts=false&useLocalSessionState=true";
  }

  @Override
  public Sql bounded(Sql write, Duration lockWait) {
    long nanos =
        Math.max(LEAST_NANOS, lockWait.toNanos())
            + write.arguments() * SqlConnection.NANOS_PER_ARGUMENT;
    // In hundredths, so that the text of a statement repeats.
    return needsCancelling()
        ? write
        : write.withSetting("max_statement_time = " + BigDecimal.valueOf(nanos / 10_000_000, 2));
  }

  /** On MariaDB a cancel could also cut short a commit's wait for a semi-synchronous replica. */
  @Override
  public boolean needsCancelling() {
    return !(dialect instanceof MariaDb);
  }

  @Override
  public boolean updatesInKeyOrder() {
    return true;
  }

  @Override
  public boolean missesQuietly() {
    return true;
  }

  /**
   * The server's own parser tells a semicolon in a text or a comment from the end of a statement.
   */
  @Override
  public void requireOneStatement(Connection connection, String sql) throws SQLException {
    try (PreparedStatement prepare = connection.prepareStatement("PREPARE headroom_check FROM ?")) {
      prepare.setString(1, connection.nativeSQL(sql));
      prepare.executeUpdate();
    }
  }

  @Override
  public Sql changing(Sql write, int rows, boolean mayMiss) {
    return write.add("; SET @headroom = " + FAILS_IF + "(ROW_COUNT() <> ?)", (long) rows);
  }

  @Override
  public Sql locking(Sql fromAndWhere, int rows, Duration lockWait) {
    return Sql.of(dialect.selectToLock(lockWait) + FAILS_IF + "(COUNT(*) <> ?)", (long) rows)
        .add(fromAndWhere)
        .add(dialect.forUpdate(lockWait));
  }

  @Override
  public boolean isMiss(SQLException e) {
    return e.getErrorCode() == DUPLICATE_KEY || e.getErrorCode() == OUT_OF_RANGE;
  }

  @Override
  public boolean stoppedShort(SqlConnection db, SQLException e) {
    SQLException real =
        e instanceof SQLTimeoutException && e.getErrorCode() == 0 ? serversError(db) : e;
    // Bad data and missing tables or rights are classes 22 and 42, which no COMMIT raises.
    return isMiss(real)
        || dialect.refusedCommit(real)
        || dialect.classify(real) == StoreException.Kind.LOCKED
        || String.valueOf(real.getSQLState()).matches("(22|42).*");
  }

  /** After a cancel the driver reports only that, whatever the server has said. */
  private static SQLException serversError(SqlConnection db) {
    try (Statement statement = db.jdbc().createStatement();
        ResultSet error = statement.executeQuery("SHOW ERRORS")) {
      return error.next()
          ? new SQLException(error.getString(3), null, error.getInt(2))
          : new SQLException();
    } catch (SQLException unknown) {
      return new SQLException(unknown);
    }
  }
}
