package dev.headroom.spring;

import static dev.headroom.spring.HeadroomProperties.invalid;
import static java.util.stream.Collectors.joining;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/**
 * Makes the pool for calls on their own. It never borrows from the application's: callers that wait
 * for a batch may hold every connection of that one.
 */
final class OwnPool {
  private OwnPool() {}

  /** Returns a pool that has not connected yet, for JdbiHeadroom to set up. */
  static HikariDataSource beside(DataSource application, HeadroomProperties.Pool settings) {
    if (settings.maxSize() < 1) {
      throw invalid("pool.max-size", settings.maxSize(), "It must be at least 1");
    }
    HikariDataSource pool;
    if (settings.url() != null) {
      pool = new HikariDataSource();
      pool.setJdbcUrl(settings.url());
      pool.setUsername(settings.username());
      pool.setPassword(settings.password());
    } else if (settings.username() != null || settings.password() != null) {
      throw invalid("pool.url", null, "headroom.pool.username and password need a URL");
    } else {
      try {
        pool = derivedFrom(application);
      } catch (SQLException e) {
        throw new IllegalStateException("Could not look into the application's DataSource", e);
      }
    }
    pool.setPoolName("headroom");
    pool.setMaximumPoolSize(settings.maxSize());
    return pool;
  }

  private static HikariDataSource derivedFrom(DataSource application) throws SQLException {
    // A router would unwrap to whichever target is current, and one connection cannot be shared.
    if (!application.isWrapperFor(AbstractRoutingDataSource.class)
        && !application.isWrapperFor(SingleConnectionDataSource.class)) {
      if (application.isWrapperFor(HikariDataSource.class)) {
        return new Copy(application.unwrap(HikariDataSource.class));
      }
      if (application.isWrapperFor(AbstractDriverBasedDataSource.class)) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(application.unwrap(AbstractDriverBasedDataSource.class));
        return pool;
      }
    }
    throw new IllegalStateException(
        "Headroom needs connections of its own and cannot copy the settings of "
            + application.getClass().getName()
            + ". Set headroom.pool.url, headroom.pool.username and headroom.pool.password");
  }

  /** Otherwise joined calls and calls on their own would keep two sets of counters. */
  static void requireSameSchema(DataSource application, DataSource own) throws SQLException {
    String theirs = schemaOf(application);
    String ours = schemaOf(own);
    if (!theirs.equals(ours)) {
      throw new IllegalStateException(
          "The application's DataSource leads to %s, and Headroom's own pool to %s. Set"
                  .formatted(theirs, ours)
              + " headroom.pool.url to the application's database");
    }
  }

  private static String schemaOf(DataSource dataSource) throws SQLException {
    try (Connection connection = dataSource.getConnection()) {
      // MySQL's drivers call a database either a catalog or a schema, as they are set up.
      return Stream.of(connection.getCatalog(), connection.getSchema())
          .filter(Objects::nonNull)
          .collect(joining("."));
    }
  }

  /** Reads the original's credentials for each new connection, since they may be rotated. */
  private static final class Copy extends HikariDataSource {
    private final HikariDataSource original;

    Copy(HikariDataSource original) {
      this.original = original;
      original.copyStateTo(this);
    }

    @Override
    public Credentials getCredentials() {
      return original.getCredentials();
    }

    @Override
    public String getUsername() {
      return original.getUsername();
    }

    @Override
    public String getPassword() {
      return original.getPassword();
    }
  }
}
