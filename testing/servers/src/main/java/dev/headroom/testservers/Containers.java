package dev.headroom.testservers;

import static java.util.Objects.requireNonNull;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Servers in Docker, which Testcontainers removes once the JVM has ended. Only GenericContainer is
 * used, because Spring Boot 3 puts Testcontainers 1 in place of 2, and their database modules
 * differ.
 */
final class Containers {
  /** A server runs with its image's defaults, but for {@code options}. */
  private record Image(
      String name, int port, Map<String, String> variables, List<String> options, String url) {}

  private static final Duration STARTUP = Duration.ofMinutes(5);
  private static final long RETRY_MILLIS = 200;

  /** Docker publishes a port on every interface. */
  private static final String PASSWORD = UUID.randomUUID().toString();

  /** Tests that run side by side share a server, and each has its own pools. */
  private static final String MORE_CONNECTIONS = "--max_connections=500";

  private static final Map<String, Image> IMAGES =
      Map.of(
          "mysql", mysql("mysql:9.7"),
          "mysql-8.4", mysql("mysql:8.4"),
          "mysql-8.0", mysql("mysql:8.0"),
          "mariadb", mariadb("mariadb:10.11"),
          "mariadb-11.8", mariadb("mariadb:11.8"),
          "postgres", postgres("postgres:15"));

  private Containers() {}

  static boolean canStart(String kind) {
    return IMAGES.containsKey(kind) && DockerClientFactory.instance().isDockerAvailable();
  }

  /** Returns the URL of a new server. */
  static String start(String kind) {
    Image image = requireNonNull(IMAGES.get(kind));
    GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image.name()));
    container.addExposedPort(image.port());
    image.variables().forEach(container::addEnv);
    // Each image's entry point takes options as meant for its server.
    container.setCommand(image.options().toArray(String[]::new));
    container.withStartupTimeout(STARTUP).start();
    String url =
        image
            .url()
            .formatted(container.getHost() + ":" + container.getMappedPort(image.port()), PASSWORD);
    awaitLogin(url, STARTUP);
    return url;
  }

  /**
   * An open port may be only Docker's own proxy. A login is proof, since the temporary server with
   * which an image sets itself up takes none over TCP.
   */
  static void awaitLogin(String url, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    try {
      // Without a driver, waiting would be of no use.
      DriverManager.getDriver(url);
      while (true) {
        try {
          DriverManager.getConnection(url).close();
          return;
        } catch (SQLException notYet) {
          if (System.nanoTime() - deadline > 0) {
            throw notYet;
          }
          Thread.sleep(RETRY_MILLIS);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Could not log in to the container's server", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while the container's server was starting", e);
    }
  }

  private static Image mysql(String name) {
    return new Image(
        name,
        3306,
        Map.of("MYSQL_ROOT_PASSWORD", PASSWORD, "MYSQL_DATABASE", "headroom"),
        List.of(MORE_CONNECTIONS),
        "jdbc:mysql://%s/headroom?user=root&password=%s&sslMode=DISABLED&allowPublicKeyRetrieval=true");
  }

  private static Image mariadb(String name) {
    return new Image(
        name,
        3306,
        Map.of("MARIADB_ROOT_PASSWORD", PASSWORD, "MARIADB_DATABASE", "headroom"),
        // A synced binary log, as MySQL has by default and as scripts/db gives MariaDB.
        List.of(MORE_CONNECTIONS, "--log-bin=binlog", "--sync-binlog=1"),
        "jdbc:mariadb://%s/headroom?user=root&password=%s");
  }

  private static Image postgres(String name) {
    return new Image(
        name,
        5432,
        Map.of("POSTGRES_PASSWORD", PASSWORD, "POSTGRES_DB", "headroom"),
        List.of(MORE_CONNECTIONS),
        "jdbc:postgresql://%s/headroom?user=postgres&password=%s");
  }
}
