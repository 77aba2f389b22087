package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.Counter;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Through PgBouncer in transaction mode. Run it with {@code scripts/test-matrix pgbouncer}. */
@EnabledIfSystemProperty(named = "headroom.test.pgbouncer", matches = ".+")
class PgBouncerTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");

  @TempDir Path folder;

  @Test
  void sellsExactlyTheStockAndLeavesNoSettingOnTheSharedSessions() throws Exception {
    String direct = TestServer.shared("postgres").newDatabase();
    int port = freePort();
    String url = direct.replaceFirst("//[^/]+", "//127.0.0.1:" + port) + "&prepareThreshold=0";
    Process pgBouncer = start(URI.create(direct.substring("jdbc:".length())), port);
    try {
      await().ignoreExceptions().untilAsserted(() -> DriverManager.getConnection(url).close());
      AtomicInteger sold = new AtomicInteger();
      try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).installSchema().build()) {
        headroom.restock("delivery", SHOES.line(150)).orThrow();
        Crowd.run(
            8,
            caller -> {
              for (int i = 0; i < 25; i++) {
                String id = caller + "-" + i;
                Outcome outcome =
                    caller < 2
                        ? headroom.inTransaction((c, joined) -> joined.deduct(id, SHOES.line(1)))
                        : headroom.deduct(id, SHOES.line(1));
                sold.addAndGet(outcome.isApplied() ? 1 : 0);
              }
            });
        assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
      }

      assertThat(sold).hasValue(150);
      Jdbi.create(url)
          .useHandle(
              h ->
                  assertThat(h.select("SHOW lock_timeout").mapTo(String.class).one())
                      .isEqualTo("0"));
    } finally {
      pgBouncer.destroyForcibly().waitFor();
    }
  }

  private Process start(URI server, int port) throws IOException {
    String settings =
        """
        [databases]
        * = host=%s port=%d %s
        [pgbouncer]
        listen_addr = 127.0.0.1
        listen_port = %d
        unix_socket_dir =
        auth_type = any
        pool_mode = transaction
        default_pool_size = 3
        ignore_startup_parameters = extra_float_digits
        %s
        """
            .formatted(
                server.getHost(),
                server.getPort(),
                server.getQuery().replace('&', ' '),
                port,
                // It refuses to run as root.
                System.getProperty("user.name").equals("root") ? "user = nobody" : "");
    Path file = Files.writeString(folder.resolve("pgbouncer.ini"), settings);
    return new ProcessBuilder(System.getProperty("headroom.test.pgbouncer"), file.toString())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("pgbouncer.log").toFile())
        .start();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
