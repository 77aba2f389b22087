package dev.headroom.testservers;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database beside the one that {@code serverUrl} names. */
record Database(String serverUrl, String name) {
  private static final Pattern JDBC_URL =
      Pattern.compile("(?<server>jdbc:[^/?]+//[^/?]*)(/[^?]*)?(?<parameters>\\?.*)?");

  /** A transaction that a test left open must not keep the JVM from ending. */
  private static final int TIMEOUT_SECONDS = 60;

  String url() {
    Matcher parts = parse();
    String parameters = parts.group("parameters");
    return parts.group("server") + "/" + name + (parameters == null ? "" : parameters);
  }

  void create() {
    execute("CREATE DATABASE " + name);
  }

  void drop() {
    boolean postgres = serverUrl.startsWith("jdbc:postgresql:");
    execute("DROP DATABASE " + name + (postgres ? " WITH (FORCE)" : ""));
  }

  private void execute(String sql) {
    String server = parse().group("server");
    try (Connection connection = DriverManager.getConnection(serverUrl);
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql + " failed on " + server, e);
    }
  }

  private Matcher parse() {
    Matcher parts = JDBC_URL.matcher(serverUrl);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "Expected a URL like jdbc:mysql://host:port/database?user=name&password=secret");
    }
    return parts;
  }
}
