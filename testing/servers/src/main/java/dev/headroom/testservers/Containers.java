package dev.headroom.testservers;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/**
 * Servers in Docker, which Testcontainers removes once the JVM has ended. Only GenericContainer is
 * used, because Spring Boot 3 puts Testcontainers 1 in place of 2, and their database modules
 * differ.
 */
final class Containers {
  /**
   * An image first runs a temporary server to set itself up; {@code readyLog} matches the real one
   * at its {@code readyCount}th occurrence.
   */
  private record Image(
      String name,
      int port,
      String passwordVariable,
      String url,
      String readyLog,
      int readyCount) {}

  private static final Map<String, Image> IMAGES =
      Map.of(
          "mysql", mysql("mysql:9.7"),
          "mysql-8.4", mysql("mysql:8.4"),
          "mysql-8.0", mysql("mysql:8.0"),
          "mariadb", mariadb("mariadb:10.11"),
          "mariadb-11.8", mariadb("mariadb:11.8"),
          "postgres", postgres("postgres:15"));

  private Containers() {}

  /** Returns the URL of a new server, or nothing without Docker or an image for the kind. */
  static Optional<String> start(String kind) {
    Image image = IMAGES.get(kind);
    if (image == null || !DockerClientFactory.instance().isDockerAvailable()) {
      return Optional.empty();
    }
    String password = UUID.randomUUID().toString();
    GenericContainer<?> container = new GenericContainer<>(image.name());
    container.addExposedPort(image.port());
    container.addEnv(image.passwordVariable(), password);
    container.setWaitStrategy(
        Wait.forLogMessage(image.readyLog(), image.readyCount())
            .withStartupTimeout(Duration.ofMinutes(5)));
    container.start();
    String address = container.getHost() + ":" + container.getMappedPort(image.port());
    return Optional.of(image.url().formatted(address, password));
  }

  private static Image mysql(String name) {
    return new Image(
        name,
        3306,
        "MYSQL_ROOT_PASSWORD",
        "jdbc:mysql://%s/?user=root&password=%s&sslMode=DISABLED&allowPublicKeyRetrieval=true",
        "(?s).*ready for connections.* port: 3306 .*",
        1);
  }

  private static Image mariadb(String name) {
    return new Image(
        name,
        3306,
        "MARIADB_ROOT_PASSWORD",
        "jdbc:mariadb://%s/?user=root&password=%s",
        "(?s).*Version: .* port: 3306 .*",
        1);
  }

  private static Image postgres(String name) {
    return new Image(
        name,
        5432,
        "POSTGRES_PASSWORD",
        "jdbc:postgresql://%s/postgres?user=postgres&password=%s",
        "(?s).*database system is ready to accept connections.*",
        2);
  }
}
