package dev.headroom.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** Uses only {@link TestServer#primary}, which every machine that can run the build has. */
class TestServerTest {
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
