package dev.headroom.jdbi.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.contract.Gate;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** What Headroom does to connections that are not its own. */
class BorrowedConnectionTest extends OnEveryDatabase {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPooledConnectionGoesBackAsItCame(boolean autoCommit) throws SQLException {
    try (Connection connection = fixture.connect()) {
      connection.setAutoCommit(true);
      DataSource same = new SingleConnectionDataSource(connection, true);
      JdbcTemplate sql = new JdbcTemplate(same);
      sql.execute(
          switch (kind) {
            case MYSQL, MARIADB -> "SET innodb_lock_wait_timeout = 77, wait_timeout = 7777";
            case POSTGRES -> "SET lock_timeout = 77000";
            case H2 -> "SET LOCK_TIMEOUT 77000";
          });
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setNetworkTimeout(Runnable::run, 77_000);
      Map<String, Object> settings = sessionSettings(sql);
      connection.setAutoCommit(autoCommit);
      List<Object> state = driverState(connection);

      Semaphore free = new Semaphore(1);
      useEverything(poolThatResetsNothing(same, free));

      assertThat(free.availablePermits()).isEqualTo(1);
      assertThat(driverState(connection)).isEqualTo(state);
      // A transaction that was left open would still see its old snapshot.
      execute("DELETE FROM headroom_counter");
      assertThat(sql.queryForList("SELECT version FROM headroom_counter")).isEmpty();
      assertThat(sessionSettings(sql)).isEqualTo(settings);
    }
  }

  @Test
  void theOpenTransactionOfATransactionAwareDataSourceIsLeftAlone() {
    execute("CREATE TABLE orders (id INT PRIMARY KEY)");
    DataSource plain = new DriverManagerDataSource(fixture.url());
    JdbcTemplate sql = new JdbcTemplate(plain);

    new TransactionTemplate(new DataSourceTransactionManager(plain))
        .executeWithoutResult(
            transaction -> {
              sql.update("INSERT INTO orders VALUES (1)");

              useEverything(new TransactionAwareDataSourceProxy(plain));

              assertThat(sql.queryForList("SELECT id FROM orders"))
                  .as("not rolled back")
                  .hasSize(1);
              assertThat(rowsIn("orders")).as("not committed").isZero();
              transaction.setRollbackOnly();
            });

    assertThat(rowsIn("orders")).isZero();
    assertThat(rowsIn("headroom_counter")).as("the writes stand").isEqualTo(1);
    assertThat(requestsInTheLedger()).as("the purge stands").isZero();
  }

  @Test
  void aTransactionInAnAsyncCallbackIsLeftAloneToo() {
    execute("CREATE TABLE notes (id INT PRIMARY KEY)");
    DataSource plain = new DriverManagerDataSource(fixture.url());
    JdbcTemplate sql = new JdbcTemplate(plain);
    TransactionTemplate template = new TransactionTemplate(new DataSourceTransactionManager(plain));
    Gate gate = new Gate();

    try (JdbiHeadroom headroom =
        builder(new TransactionAwareDataSourceProxy(plain))
            .maxTransactions(1)
            .listener(gate)
            .build()) {
      Runnable callback =
          () ->
              template.executeWithoutResult(
                  transaction -> {
                    sql.update("INSERT INTO notes VALUES (1)");
                    assertThat(headroom.balance(SHOES).available()).isEqualTo("5");
                    assertThat(sql.queryForList("SELECT id FROM notes")).hasSize(1);
                    headroom.inTransaction((c, joined) -> joined.deduct("order", SHOES.line(1)));
                    transaction.setRollbackOnly();
                  });
      // Otherwise the callback might run on this thread.
      gate.stall(headroom);
      CompletableFuture<Void> done =
          headroom.async().restock("delivery", SHOES.line(5)).thenRun(callback);
      gate.open();
      CompletableFuture.allOf(done).join();

      assertThat(rowsIn("notes")).isZero();
      assertThat(headroom.balance(SHOES).available()).isEqualTo("4");
    }
  }

  /** Goes through each way in which Headroom borrows a connection. */
  private void useEverything(DataSource source) {
    try (JdbiHeadroom headroom = builder(source).installSchema().retention(DAY).build()) {
      headroom.restock("delivery", SHOES.line(5)).orThrow();
      headroom.reserve("cart", MINUTE, SHOES.line(1)).orThrow();
      headroom.inTransaction((c, joined) -> joined.deduct("order", SHOES.line(1)).orThrow());
      assertThat(headroom.deduct("greedy", SHOES.line(9)).isApplied()).isFalse();
      assertThat(headroom.request("order")).isPresent();
      assertThat(headroom.history(SHOES, 0, 10)).hasSize(3);
      clock.advance(MINUTE);
      assertThat(headroom.maintenance().sweep()).isEqualTo(1);
      clock.advance(DAY.multipliedBy(2));
      assertThat(headroom.maintenance().purge()).isPositive();
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
      assertThat(headroom.balance(SHOES).available()).isEqualTo("4");
    }
  }

  /** HikariCP would repair some of what this test looks for. */
  private static DataSource poolThatResetsNothing(DataSource same, Semaphore free) {
    return ProxyDataSourceBuilder.create(same)
        .afterMethod(
            call -> {
              String method = call.getMethod().getName();
              if (call.getTarget() instanceof DataSource && method.equals("getConnection")) {
                free.acquireUninterruptibly();
              } else if (call.getTarget() instanceof Connection && method.equals("close")) {
                free.release();
              }
            })
        .build();
  }

  private static List<Object> driverState(Connection connection) throws SQLException {
    return List.of(
        connection.getAutoCommit(),
        connection.isReadOnly(),
        connection.getNetworkTimeout(),
        connection.getTransactionIsolation());
  }

  private Map<String, Object> sessionSettings(JdbcTemplate sql) {
    return sql.queryForMap(
        switch (kind) {
          case MYSQL ->
              "SELECT @@transaction_isolation, @@innodb_lock_wait_timeout, @@wait_timeout";
          case MARIADB -> "SELECT @@tx_isolation, @@innodb_lock_wait_timeout, @@wait_timeout";
          case POSTGRES ->
              "SELECT string_agg(name || setting, ',' ORDER BY name) FROM pg_settings"
                  + " WHERE name LIKE '%timeout' OR name LIKE '%isolation'";
          case H2 -> "SELECT LOCK_TIMEOUT()";
        });
  }
}
