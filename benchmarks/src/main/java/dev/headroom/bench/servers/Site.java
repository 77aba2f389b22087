package dev.headroom.bench.servers;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What one workload has opened on the servers. Closing it closes all of that, newest first. */
public final class Site implements AutoCloseable {
  private final Servers servers;
  private final Setting setting;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  public Site(Servers servers, Setting setting) {
    this.servers = servers;
    this.setting = setting;
  }

  public Setting setting() {
    return setting;
  }

  public Engine engine() {
    return Engine.of(servers.sql(setting));
  }

  public Sandbox sandbox() throws SQLException {
    return sandbox(null);
  }

  private Sandbox sandbox(@Nullable String keptName) throws SQLException {
    Sandbox sandbox = own(new Sandbox(servers.sql(setting), keptName));
    sandbox.fillPool();
    return sandbox;
  }

  /** Gives PostgreSQL's planner what autovacuum would within a minute. */
  public void analyse() throws SQLException {
    for (AutoCloseable resource : opened) {
      if (resource instanceof Sandbox sandbox) {
        sandbox.analyse();
      }
    }
  }

  /** Returns a sandbox that takes long to fill. If the servers are kept, so is it. */
  public Sandbox largeSandbox(String name) throws SQLException {
    return sandbox(servers.areKept() ? name : null);
  }

  /** Returns a Redis that syncs its log before each answer. */
  public String durableRedis() {
    return servers.started(setting.disk, "durable-redis", "redis");
  }

  /** Returns a Redis that writes nothing to disk, as one for locks and caches is run. */
  public String volatileRedis() {
    return servers.started(setting.disk, "volatile-redis", "redis", "--", "--appendonly", "no");
  }

  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  public String serverVersion() throws SQLException {
    try (Connection connection = DriverManager.getConnection(servers.sql(setting))) {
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
