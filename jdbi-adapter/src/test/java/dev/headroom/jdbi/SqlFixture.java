package dev.headroom.jdbi;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Headroom;
import dev.headroom.HeadroomBuilder;
import dev.headroom.contract.JoinableFixture;
import dev.headroom.testservers.TestServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * A new database with Headroom's schema, and a pool on it. These system properties vary it:
 *
 * <ul>
 *   <li>{@code headroom.test.driver}: {@code mysql} or {@code mariadb}, for either of those servers
 *   <li>{@code headroom.test.autocommit}: of the pool; default true
 *   <li>{@code headroom.test.ownPool}: whether instances have pools of their own; default false
 *   <li>{@code headroom.test.poolSize}: default 10
 *   <li>{@code headroom.test.isolation}: of the pool and of joined callers, such as {@code
 *       READ_COMMITTED}; default the server's
 *   <li>{@code headroom.test.urlOptions}: such as {@code
 *       useAffectedRows=true&useServerPrepStmts=true}; not for H2
 * </ul>
 */
public final class SqlFixture implements JoinableFixture<JdbiHeadroom> {
  private static final List<String> DATA_TABLES =
      List.of("headroom_hold", "headroom_ledger", "headroom_counter");
  private static final int CALLER_CONNECTIONS = 25;
  private static final boolean OWN_POOL = Boolean.parseBoolean(property("ownPool", "false"));
  private static final String ISOLATION = property("isolation", "");

  private final String url;
  private final HikariDataSource pool;

  /** Joined callers have their own pool, so that they still race when the other holds just one. */
  private final HikariDataSource callers;

  private final Jdbi jdbi;

  private SqlFixture(String url) {
    this.url = url;
    this.jdbi = Jdbi.create(url);
    this.pool = newPool(Integer.parseInt(property("poolSize", "10")));
    this.callers = newPool(CALLER_CONNECTIONS);
    JdbiHeadroom.builder(pool).installSchema().sweeper(false).build().close();
  }

  /** On embedded H2, which keeps the data for as long as the pool is open. */
  public static SqlFixture h2() {
    return new SqlFixture("jdbc:h2:mem:" + UUID.randomUUID());
  }

  /** On the server under test, which is MySQL unless the environment names another. */
  public static SqlFixture primary() {
    return on(TestServer.primary());
  }

  /** On the JVM-wide server of a kind, such as {@code mariadb} or {@code postgres}. */
  public static SqlFixture shared(String kind) {
    return on(TestServer.shared(kind));
  }

  public static SqlFixture on(TestServer server) {
    String url = server.newDatabase();
    String driver = property("driver", "");
    if (!driver.isEmpty()) {
      url = url.replaceFirst("^jdbc:(mysql|mariadb):", "jdbc:" + driver + ":");
    }
    String options = property("urlOptions", "");
    return new SqlFixture(
        options.isEmpty() ? url : url + (url.contains("?") ? "&" : "?") + options);
  }

  /** Returns the database's URL with its credentials. */
  public String url() {
    return url;
  }

  /** Returns the pool that instances run on. It may hold just one connection. */
  public DataSource dataSource() {
    return pool;
  }

  /** Opens a connection outside the pool, with the pool's isolation and autocommit off. */
  public Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    if (!ISOLATION.isEmpty()) {
      connection.setTransactionIsolation(TransactionIsolationLevel.valueOf(isolation()).intValue());
    }
    connection.setAutoCommit(false);
    return connection;
  }

  /** Returns Jdbi in autocommit and outside the pool, for a test's own statements. */
  public Jdbi jdbi() {
    return jdbi;
  }

  @Override
  public void empty() {
    asCaller(
        connection -> {
          for (String table : DATA_TABLES) {
            try (var statement = connection.createStatement()) {
              statement.execute("DELETE FROM " + table + " WHERE tenant >= ''");
            }
          }
          return null;
        });
  }

  @Override
  public JdbiHeadroom start(Consumer<HeadroomBuilder<?>> settings) {
    JdbiHeadroom.Builder builder =
        OWN_POOL && !url.startsWith("jdbc:h2:")
            ? JdbiHeadroom.builder(url)
            : JdbiHeadroom.builder(pool);
    settings.accept(builder);
    return builder.build();
  }

  @Override
  public <T> T joined(JdbiHeadroom instance, Function<Headroom, T> work) {
    return asCaller(connection -> work.apply(instance.in(connection)));
  }

  @Override
  public void close() {
    callers.close();
    pool.close();
  }

  private interface SqlWork<T> {
    T run(Connection connection) throws SQLException;
  }

  /** The pool rolls back what is not committed. */
  private <T> T asCaller(SqlWork<T> work) {
    try (Connection connection = callers.getConnection()) {
      connection.setAutoCommit(false);
      T result = work.run(connection);
      connection.commit();
      return result;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private HikariDataSource newPool(int size) {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(120_000);
    config.setAutoCommit(Boolean.parseBoolean(property("autocommit", "true")));
    if (!ISOLATION.isEmpty()) {
      config.setTransactionIsolation("TRANSACTION_" + isolation());
    }
    return new HikariDataSource(config);
  }

  private static String isolation() {
    return ISOLATION.toUpperCase(Locale.ROOT).replace('-', '_').replace("TRANSACTION_", "");
  }

  private static String property(String name, String otherwise) {
    return System.getProperty("headroom.test." + name, otherwise);
  }

  public int poolSize() {
    return pool.getMaximumPoolSize();
  }
}
