package dev.headroom.jdbi.connection;

import static org.assertj.core.api.Assertions.assertThat;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.protocol.StandardSocketFactory;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.Closeable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A batch is one round trip, or one line in the log says why it is not. */
public class SeveralRoundTripsTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final String URL = DatabaseKind.MYSQL.newDatabase();
  private static final URI SERVER = URI.create(URL.substring("jdbc:".length()));
  private static final AtomicInteger SENT = new AtomicInteger();

  /** As Cloud SQL's does, it ignores the URL's host. It counts the messages of batches. */
  public static final class OwnSockets extends StandardSocketFactory {
    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // The driver's signature.
    public <T extends Closeable> T connect(String host, int port, PropertySet settings, int timeout)
        throws IOException {
      return super.connect(SERVER.getHost(), SERVER.getPort(), settings, timeout);
    }

    @Override
    protected Socket createSocket(PropertySet settings) {
      return new Socket() {
        @Override
        public OutputStream getOutputStream() throws IOException {
          return new FilterOutputStream(super.getOutputStream()) {
            @Override
            public void flush() throws IOException {
              if (Thread.currentThread().getName().startsWith("headroom-commit")) {
                SENT.incrementAndGet();
              }
              super.flush();
            }
          };
        }
      };
    }
  }

  @Test
  void aUrlNeedsNoHost() {
    for (String host : List.of("", "(host=localhost,port=" + SERVER.getPort() + ")")) {
      String url =
          URL.replace(SERVER.getAuthority(), host) + "&socketFactory=" + OwnSockets.class.getName();
      try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).installSchema().build()) {
        headroom.restock("delivery", SHOES.line(100)).orThrow();
        int fewest = Integer.MAX_VALUE;
        // Now and then a batch must first set its connection up.
        for (int i = 0; i < 20; i++) {
          SENT.set(0);
          headroom.consume(SHOES.line(1)).orThrow();
          fewest = Math.min(fewest, SENT.get());
        }
        assertThat(fewest).as(host).isOne();
      }
    }
  }

  @Test
  void everyReasonIsLoggedOnce() throws SQLException {
    String address = SERVER.getAuthority();
    assertReason("one server", JdbiHeadroom.builder(URL.replace(address, address + "," + address)));
    assertReason("allowMultiQueries=false", JdbiHeadroom.builder(URL + "&allowMultiQueries=false"));
    assertReason("fewer than 6", onPool(pool -> pool.setMaximumPoolSize(5)));
    assertReason("JDBC URL", onPool(pool -> withoutUrl(pool, URL)));
    assertReason("trial", onPool(pool -> pool.addDataSourceProperty("allowMultiQueries", "false")));
    assertReason("borrows", JdbiHeadroom.builder(new DriverManagerDataSource(URL)));
    assertReason("H2", JdbiHeadroom.builder(DatabaseKind.H2.newDatabase()));
    HikariDataSource only = pool(URL);
    assertReason("second pool", JdbiHeadroom.builderOnOwnPool(() -> only));
    java.sql.Driver wrapper =
        new com.mysql.cj.jdbc.NonRegisteringDriver() {
          @Override
          public boolean acceptsURL(String url) {
            return url.startsWith("jdbc:aws-wrapper:");
          }

          @Override
          public Connection connect(String url, Properties info) throws SQLException {
            return acceptsURL(url)
                ? DriverManager.getConnection(url.replace("aws-wrapper:", ""), info)
                : null;
          }
        };
    DriverManager.registerDriver(wrapper);
    try {
      assertReason("wrapper", JdbiHeadroom.builder(URL.replace("jdbc:", "jdbc:aws-wrapper:")));
    } finally {
      DriverManager.deregisterDriver(wrapper);
    }
  }

  @Test
  void thereIsNoSuchLineWhereOneTripWillDo() {
    String postgres = DatabaseKind.POSTGRES.newDatabase();
    assertThat(reasons(JdbiHeadroom.builder(URL))).isEmpty();
    assertThat(reasons(JdbiHeadroom.builder(postgres))).isEmpty();
    assertThat(reasons(onPool(pool -> withoutUrl(pool, postgres)))).isEmpty();
  }

  private static void withoutUrl(HikariDataSource pool, String url) {
    pool.setJdbcUrl(null);
    pool.setDataSource(new DriverManagerDataSource(url));
  }

  private static HikariDataSource pool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(10);
    return pool;
  }

  private static JdbiHeadroom.Builder onPool(Consumer<HikariDataSource> settings) {
    return JdbiHeadroom.builderOnOwnPool(
        () -> {
          HikariDataSource pool = pool(URL);
          settings.accept(pool);
          return pool;
        });
  }

  private static void assertReason(String reason, JdbiHeadroom.Builder builder) {
    assertThat(reasons(builder))
        .singleElement()
        .asString()
        .contains(reason)
        .doesNotContain("password");
  }

  private static List<String> reasons(JdbiHeadroom.Builder builder) {
    try (ApplicationLog log = new ApplicationLog();
        JdbiHeadroom headroom = builder.installSchema().build()) {
      headroom.restock("delivery", SHOES.line(100)).orThrow();
      return log.lines().stream().filter(line -> line.contains("several round trips")).toList();
    }
  }
}
