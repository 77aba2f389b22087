package dev.headroom.spring;

import static dev.headroom.spring.Shop.id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class DataSourcesTest {
  private static final String URL = TestServer.primary().newDatabase();

  @Test
  void worksWithNothingSet() {
    assertJoinsAndCommitsOnItsOwn(App.embedded());
  }

  @Test
  void worksOnPostgreSql() {
    assertJoinsAndCommitsOnItsOwn(
        App.on(TestServer.shared("postgres").newDatabase()).with("headroom.install-schema=always"));
  }

  /** On PostgreSQL a rollback undoes a SET, so the pool's own must not be in a transaction. */
  @ParameterizedTest
  @ValueSource(strings = {"schema=shop", "connection-init-sql=SET search_path TO shop"})
  void keepsThePoolsSchemaOnPostgreSql(String setting) {
    String url = TestServer.shared("postgres").newDatabase();
    new JdbcTemplate(new DriverManagerDataSource(url)).execute("CREATE SCHEMA shop");

    assertJoinsAndCommitsOnItsOwn(
        App.on(url).with("headroom.install-schema=always", "spring.datasource.hikari." + setting));
  }

  @Test
  void worksOnTheUnpooledDatabaseThatTestSlicesUse() {
    assertJoinsAndCommitsOnItsOwn(
        over(
            new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2).generateUniqueName(true)
                ::build));
  }

  @Test
  void looksThroughLazyAndTransactionAwareProxies() {
    try (HikariDataSource pool = poolOfOne()) {
      assertJoinsAndCommitsOnItsOwn(
          over(() -> new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool))));
    }
  }

  @Test
  void asksForAUrlWhereItCannotCopy() {
    try (HikariDataSource pool = poolOfOne()) {
      Supplier<DataSource> routed = () -> new LazyConnectionDataSourceProxy(routerTo(pool));
      assertThatThrownBy(over(routed)::start)
          .rootCause()
          .hasMessageContaining("Set headroom.pool.url");
      assertJoinsAndCommitsOnItsOwn(over(routed).with("headroom.pool.url=" + URL));
    }
    assertThatThrownBy(over(() -> new SingleConnectionDataSource(URL, true))::start)
        .rootCause()
        .hasMessageContaining("cannot copy the settings of")
        .hasMessageContaining("SingleConnectionDataSource");
  }

  @Test
  void refusesAPoolUrlOfAnotherDatabase() {
    App app = App.on(URL).with("headroom.pool.url=" + TestServer.primary().newDatabase());
    assertThatThrownBy(app::start).rootCause().hasMessageContaining("Headroom's own pool to");
  }

  @Test
  void ownPoolWaitsNoLongerThanTheTimeout() {
    try (Shop shop =
        new Shop(App.embedded().with("headroom.timeout=3s", "headroom.pool.max-size=1"))) {
      JdbiHeadroom own = (JdbiHeadroom) shop.headroom.onItsOwn();
      Counter item = shop.itemWith(1);
      long started = System.nanoTime();

      assertThatThrownBy(() -> own.inTransaction((onlyConnection, joined) -> own.balance(item)))
          .isInstanceOf(NotAppliedException.class);
      assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(Duration.ofSeconds(15));
    }
  }

  @Test
  void ownPoolFollowsARotatedPassword() throws SQLException {
    try (HikariDataSource application = new HikariDataSource()) {
      application.setJdbcUrl("jdbc:h2:mem:" + id());
      application.setUsername("shop");
      application.setPassword("old");
      application.setMaximumPoolSize(1);
      JdbcTemplate jdbc = new JdbcTemplate(application);
      jdbc.execute("SELECT 1");
      try (HikariDataSource own =
          OwnPool.beside(application, new HeadroomProperties.Pool(1, null, null, null))) {
        jdbc.execute("ALTER USER shop SET PASSWORD 'new'");
        application.getHikariConfigMXBean().setPassword("new");
        try (Connection connection = own.getConnection()) {
          assertThat(connection.getMetaData().getUserName()).isEqualTo("SHOP");
        }
      }
    }
  }

  @Test
  void joinsAManagerThatIsNoBeanOnlyOnceItIsWatched() {
    try (Shop shop = new Shop(App.embedded())) {
      Counter item = shop.itemWith(5);
      JdbcTransactionManager manager = new JdbcTransactionManager(shop.jdbc.getDataSource());
      TransactionTemplate template = new TransactionTemplate(manager);

      assertThatIllegalStateException()
          .isThrownBy(() -> template.executeWithoutResult(tx -> shop.takeOne(item)))
          .withMessageContaining("SpringHeadroom.watch");

      SpringHeadroom.watch(manager);
      template.executeWithoutResult(
          tx -> {
            shop.takeOne(item);
            assertThat(shop.committed(item)).isEqualTo(5);
          });
      assertThat(shop.committed(item)).isEqualTo(4);
    }
  }

  private static void assertJoinsAndCommitsOnItsOwn(App app) {
    try (Shop shop = new Shop(app)) {
      Counter joined = shop.itemWith(5);
      Counter alone = shop.itemWith(5);

      shop.inRolledBackTransaction(
          () -> {
            shop.takeOne(joined);
            shop.headroom.onItsOwn().deduct(id(), alone.line(1)).orThrow();
          });
      assertThat(shop.committed(joined)).isEqualTo(5);
      assertThat(shop.committed(alone)).isEqualTo(4);

      shop.inTransaction(tx -> shop.takeOne(joined));
      shop.takeOne(joined);
      assertThat(shop.committed(joined)).isEqualTo(3);
    }
  }

  private static App over(Supplier<DataSource> dataSource) {
    return App.embedded()
        .with("headroom.install-schema=always")
        .withBean(DataSource.class, dataSource);
  }

  private static HikariDataSource poolOfOne() {
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(new DriverManagerDataSource(URL));
    pool.setMaximumPoolSize(1);
    return pool;
  }

  private static DataSource routerTo(DataSource target) {
    AbstractRoutingDataSource router =
        new AbstractRoutingDataSource() {
          @Override
          protected Object determineCurrentLookupKey() {
            return "primary";
          }
        };
    router.setTargetDataSources(Map.of("primary", target));
    router.afterPropertiesSet();
    return router;
  }
}
