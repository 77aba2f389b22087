package dev.headroom.jdbi.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Pools whose connections cannot be used. */
@Timeout(60)
class PoolsTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @ParameterizedTest
  @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
  void hikariGetsNewConnectionsForReadOnlyOnes(DatabaseKind kind) throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(kind.newDatabase());
      pool.setMaximumPoolSize(2);
      assertRecovers(kind, pool);
    }
  }

  @ParameterizedTest
  @EnumSource(names = "H2", mode = EnumSource.Mode.EXCLUDE)
  void c3p0GetsNewConnectionsForReadOnlyOnes(DatabaseKind kind) throws SQLException {
    try (ComboPooledDataSource pool = new ComboPooledDataSource()) {
      pool.setJdbcUrl(kind.newDatabase());
      pool.setMinPoolSize(2);
      pool.setMaxPoolSize(2);
      pool.setCheckoutTimeout(5_000);
      assertRecovers(kind, pool);
      assertRecovers(kind, new TransactionAwareDataSourceProxy(pool));
    }
  }

  @Test
  void aReadWaitsForHeadroomsOwnPoolNoLongerThanTheTimeout() throws SQLException {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(DatabaseKind.H2.newDatabase());
    pool.setMaximumPoolSize(1);
    try (JdbiHeadroom headroom =
            JdbiHeadroom.builderOnOwnPool(() -> pool)
                .timeout(Duration.ofMillis(100))
                .installSchema()
                .build();
        Connection taken = pool.getConnection()) {
      long started = System.nanoTime();
      assertThatThrownBy(() -> headroom.balance(SHOES)).isInstanceOf(NotAppliedException.class);
      assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofSeconds(3));
      assertThat(taken.getAutoCommit()).isTrue();
    }
    assertThat(pool.isClosed()).isTrue();
  }

  private static void assertRecovers(DatabaseKind kind, DataSource pool) throws SQLException {
    try (JdbiHeadroom node = JdbiHeadroom.builder(pool).installSchema().sweeper(false).build()) {
      JdbiHeadroom headroom = node.tenant(pool.getClass().getName());
      turnReadOnly(kind, pool);
      assertThat(headroom.restock("delivery", SHOES.line(5)).isApplied()).isTrue();

      turnReadOnly(kind, pool);
      // A pool may hand out a new connection before the second of its old ones.
      assertThat(
              IntStream.range(0, 10)
                  .mapToObj(
                      i ->
                          catchThrowable(
                              () ->
                                  headroom.inTransaction(
                                      (c, joined) -> joined.deduct("order", SHOES.line(1)))))
                  .filter(Objects::nonNull)
                  .toList())
          .as("each of the two connections fails once at most")
          .hasSizeBetween(1, 2);
      assertThat(headroom.balance(SHOES).available()).isEqualTo("4");
    }
  }

  /** As after a failover: the sessions that exist cannot write, and new ones can. */
  private static void turnReadOnly(DatabaseKind kind, DataSource pool) throws SQLException {
    try (Connection first = pool.getConnection();
        Connection second = pool.getConnection()) {
      for (Connection connection : new Connection[] {first, second}) {
        try (Statement statement = connection.createStatement()) {
          statement.execute(
              kind == DatabaseKind.POSTGRES
                  ? "SET default_transaction_read_only = on"
                  : "SET SESSION TRANSACTION READ ONLY");
        }
      }
    }
  }
}
