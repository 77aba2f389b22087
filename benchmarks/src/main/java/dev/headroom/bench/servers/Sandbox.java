package dev.headroom.bench.servers;

import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/**
 * A new database (on PostgreSQL, a schema) with a pool of its own. A contender sees nothing else,
 * so tables that were on the server before are never touched. Closing it drops it.
 */
public final class Sandbox implements AutoCloseable {
  private static final int POOL_SIZE = 20;

  private final String url;
  private final String name;
  private final HikariDataSource pool;
  private final Thread onInterrupt = new Thread(this::drop);

  public Sandbox(String url, boolean autoCommit) throws SQLException {
    this.url = url;
    this.name =
        "headroom_bench_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    this.pool = pool(url, name);
    pool.setAutoCommit(autoCommit);
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    try {
      // On MySQL, a schema is a database.
      onServer("CREATE SCHEMA " + name);
    } catch (SQLException e) {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
      throw e;
    }
  }

  /** Returns an ordinary pool on a sandbox. It connects at its first use. */
  public static HikariDataSource pool(String url, String name) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(POOL_SIZE);
    if (Engine.of(url) == Engine.POSTGRES) {
      pool.setSchema(name);
    } else {
      pool.setCatalog(name);
    }
    return pool;
  }

  public DataSource pool() {
    return pool;
  }

  /** Opens every connection, so that a server with too few fails the run and slows no contender. */
  public void fillPool() throws SQLException {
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

  public String url() {
    return url;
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

  /** Runs a statement that answers with rows which do not matter. */
  public void maintain(String sql) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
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
