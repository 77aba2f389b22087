package dev.headroom.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.opentest4j.TestAbortedException;

/** Starts only {@link TestServer#primary}, which every machine that can run the build has. */
class TestServerTest {
  /** The build's first test, so that what is missing is said before minutes have been spent. */
  @Test
  void theMachineHasASourceForEveryServerOfTheBuild() {
    List<String> kinds =
        TestServer.primary().url().startsWith("jdbc:mysql:")
            ? List.of("mariadb", "postgres")
            : List.of("mysql", "mariadb", "postgres");

    assertThatNoException().isThrownBy(() -> kinds.forEach(TestServer::requireSource));
  }

  @Test
  void offLinuxAPrivateServerSkipsItsTestAndASharedOneSaysWhatToInstall() {
    String system = System.setProperty("os.name", "Windows 11");
    try {
      assertThatThrownBy(() -> TestServer.start("mysql"))
          .isInstanceOf(TestAbortedException.class)
          .hasMessageContaining("only on Linux");
      assertThatIllegalStateException()
          .isThrownBy(() -> TestServer.requireScript("mariadb"))
          .withMessageContainingAll("start Docker", "HEADROOM_TEST_MARIADB_URL");
    } finally {
      System.setProperty("os.name", system);
    }
  }

  @Test
  void aContainerIsReadyOnlyOnceALoginSucceeds() throws Exception {
    Database late = new Database(TestServer.primary().url(), "late_" + System.nanoTime());
    assertThatIllegalStateException()
        .isThrownBy(() -> Containers.awaitLogin(late.url(), Duration.ZERO));

    CompletableFuture<Void> ready =
        CompletableFuture.runAsync(() -> Containers.awaitLogin(late.url(), Duration.ofMinutes(1)));
    Thread.sleep(100);
    assertThat(ready).isNotDone();
    late.create();

    ready.join();
    late.drop();
  }

  @Test
  void newDatabasesAreSeparate() throws SQLException {
    String first = TestServer.primary().newDatabase();
    String second = TestServer.primary().newDatabase();

    execute(first, "CREATE TABLE marker (id INT PRIMARY KEY)");
    execute(first, "INSERT INTO marker VALUES (1)");
    execute(second, "CREATE TABLE marker (id INT PRIMARY KEY)");

    assertThat(countMarkers(first)).isEqualTo(1);
    assertThat(countMarkers(second)).isZero();
  }

  @Test
  void aSharedServerCannotBeEnded() throws SQLException {
    TestServer server = TestServer.primary();

    assertThatIllegalStateException().isThrownBy(server::kill).withMessageContaining("share");
    server.close();

    assertThat(TestServer.primary()).isSameAs(server);
    execute(server.url(), "SELECT 1");
  }

  @Test
  void anUnknownKindFailsWithTheScriptsComplaint() {
    assertThatThrownBy(() -> TestServer.start("abacus")).hasMessageContaining("scripts/db");
  }

  private static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static int countMarkers(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT COUNT(*) FROM marker")) {
      rows.next();
      return rows.getInt(1);
    }
  }
}
