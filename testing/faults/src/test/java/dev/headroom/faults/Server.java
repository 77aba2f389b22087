package dev.headroom.faults;

import dev.headroom.testservers.TestServer;
import org.testcontainers.DockerClientFactory;

/** The server of this module's tests. Only one that they started themselves may be killed. */
public record Server(TestServer server, boolean mayBeKilled) {
  public static final Server INSTANCE = choose();

  public static String newDatabase() {
    return INSTANCE.server.newDatabase();
  }

  private static Server choose() {
    String kind = System.getenv("HEADROOM_SOAK_SERVER");
    if (kind != null) {
      return new Server(TestServer.start(kind), true);
    }
    // The proxy knows only MySQL's protocol.
    if (System.getenv().getOrDefault("HEADROOM_TEST_URL", "").matches("jdbc:(mysql|mariadb):.*")) {
      return new Server(TestServer.primary(), false);
    }
    if (System.getenv("HEADROOM_TEST_MYSQL_URL") != null
        || DockerClientFactory.instance().isDockerAvailable()) {
      return new Server(TestServer.shared("mysql"), false);
    }
    return new Server(TestServer.start("mysql"), true);
  }
}
