package dev.headroom.bench.servers;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What one workload has opened on the servers. Closing it closes all of that, newest first. */
public final class Site implements AutoCloseable {
  private final Servers servers;
  private final Engine engine;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  public Site(Servers servers, Engine engine) {
    this.servers = servers;
    this.engine = engine;
  }

  public Servers servers() {
    return servers;
  }

  public Sandbox sandbox() throws SQLException {
    return sandbox(true);
  }

  public Sandbox sandbox(boolean autoCommit) throws SQLException {
    Sandbox sandbox = own(new Sandbox(servers.sql(engine), autoCommit));
    sandbox.fillPool();
    return sandbox;
  }

  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  public String serverVersion() throws SQLException {
    try (Connection connection = DriverManager.getConnection(servers.sql(engine))) {
      DatabaseMetaData server = connection.getMetaData();
      return server.getDatabaseProductName() + " " + server.getDatabaseProductVersion();
    }
  }

  @Override
  public void close() {
    IllegalStateException failure = new IllegalStateException("Could not clean up");
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        failure.addSuppressed(e);
      }
    }
    if (failure.getSuppressed().length > 0) {
      throw failure;
    }
  }
}
