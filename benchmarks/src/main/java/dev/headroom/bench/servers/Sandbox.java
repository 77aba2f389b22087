package dev.headroom.bench.servers;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A new database (on PostgreSQL, a schema) with a pool of its own. A contender sees nothing else,
 * so tables that were on the server before are never touched. Closing it drops it.
 */
public final class Sandbox implements AutoCloseable {
  private static final String POSTGRES_TABLES =
      " FROM pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace";

  private static final int POOL_SIZE = 20;

  private final String url;
  private final String name;
  private final HikariDataSource pool = new HikariDataSource();
  private final boolean isKept;
  private final Thread onInterrupt = new Thread(this::drop);

  /** With a {@code keptName}, it is the same database in each run, and is never dropped. */
  Sandbox(String url, @Nullable String keptName) throws SQLException {
    this.url = url;
    this.isKept = keptName != null;
    this.name =
        "headroom_bench_"
            + requireNonNullElse(
                keptName, HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()));
    pool.setJdbcUrl(url());
    pool.setMaximumPoolSize(POOL_SIZE);
    pool.setAutoCommit(false);
    if (url.startsWith("jdbc:mysql:")) {
      // Otherwise Connector/J tells the server of each setAutoCommit, even if it changes nothing.
      pool.addDataSourceProperty("useLocalSessionState", "true");
    }
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    try {
      // On MySQL, a schema is a database.
      onServer("CREATE SCHEMA IF NOT EXISTS " + name);
    } catch (SQLException e) {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
      throw e;
    }
  }

  /** Returns a pool on which a transaction costs its statements and its commit, and no more. */
  public DataSource pool() {
    return pool;
  }

  /** Opens every connection, so that a server with too few fails the run and slows no contender. */
  void fillPool() throws SQLException {
    List<Connection> borrowed = new ArrayList<>();
    try {
      while (borrowed.size() < POOL_SIZE) {
        borrowed.add(pool.getConnection());
      }
    } catch (SQLException e) {
      throw new SQLException(
          "Each contender needs 20 connections: raise max_connections, or name fewer with --only",
          e);
    } finally {
      for (Connection connection : borrowed) {
        connection.close();
      }
    }
  }

  /** Returns a URL whose connections work in this sandbox. */
  public String url() {
    return engine() == Engine.POSTGRES
        ? url + (url.contains("?") ? "&" : "?") + "currentSchema=" + name
        : url.replaceFirst("(//[^/?]*)(/[^?]*)?", "$1/" + name);
  }

  public String name() {
    return name;
  }

  public Engine engine() {
    return Engine.of(url);
  }

  public void execute(String sql, Object... values) throws SQLException {
    Jdbc.transaction(pool, connection -> Jdbc.update(connection, sql, values));
  }

  /** Returns the size of the pages that its tables and indexes use. */
  public long bytesStored() throws SQLException {
    if (engine() == Engine.POSTGRES) {
      // Under contention PostgreSQL adds hundreds of empty pages at once, which would swamp a short
      // run.
      maintain("VACUUM FULL", "SELECT STRING_AGG(relname, ',')" + POSTGRES_TABLES);
      return number("SELECT SUM(pg_total_relation_size(oid))" + POSTGRES_TABLES);
    }
    String indexes =
        " FROM mysql.innodb_index_stats WHERE database_name = DATABASE() AND stat_name = 'n_leaf_pages'";
    maintain("ANALYZE TABLE", "SELECT GROUP_CONCAT(DISTINCT table_name)" + indexes);
    return number("SELECT SUM(stat_value) * @@innodb_page_size" + indexes);
  }

  /** As autovacuum does, it leaves out tables of a few rows. */
  void analyse() throws SQLException {
    String filled = POSTGRES_TABLES + " AND pg_relation_size(oid) > 8192";
    if (engine() == Engine.POSTGRES && number("SELECT COUNT(*)" + filled) > 0) {
      maintain("ANALYZE", "SELECT STRING_AGG(relname, ',')" + filled);
    }
  }

  private void maintain(String command, String listOfTables) throws SQLException {
    // VACUUM cannot run in a transaction.
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement();
        ResultSet tables = statement.executeQuery(listOfTables)) {
      tables.next();
      statement.execute(command + " " + tables.getString(1));
    }
  }

  /** Inserts rows of numbers, a thousand to a statement. */
  public void insert(String table, int rows, IntFunction<String> row) throws SQLException {
    for (int from = 0; from < rows; from += 1_000) {
      String values =
          IntStream.range(from, Math.min(rows, from + 1_000))
              .mapToObj(row)
              .collect(joining("), ("));
      execute("INSERT INTO " + table + " VALUES (" + values + ")");
    }
  }

  public long number(String sql) throws SQLException {
    return Jdbc.transaction(pool, connection -> Jdbc.number(connection, sql)).orElseThrow();
  }

  public long count(String table) throws SQLException {
    return number("SELECT COUNT(*) FROM " + table);
  }

  private void onServer(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      Jdbc.update(connection, sql);
    }
  }

  private void drop() {
    pool.close();
    if (isKept) {
      return;
    }
    try {
      onServer("DROP SCHEMA " + name + (engine() == Engine.POSTGRES ? " CASCADE" : ""));
    } catch (SQLException e) {
      throw new IllegalStateException("Could not drop " + name, e);
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    drop();
  }
}
