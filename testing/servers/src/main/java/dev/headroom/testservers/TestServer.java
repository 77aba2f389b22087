package dev.headroom.testservers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.TestAbortedException;

/**
 * A real database server. Whatever is started here ends with the JVM, even if the JVM is killed. If
 * no shared server can be had, these methods throw and say how to supply one. The caller brings the
 * JDBC driver.
 */
public final class TestServer implements AutoCloseable {
  private static final Map<String, TestServer> SHARED = new ConcurrentHashMap<>();

  private final List<String> urls;
  private final boolean outlivesJvm;

  /** The name that scripts/db knows a private server by; null for a shared one. */
  private final @Nullable String name;

  private boolean closed;

  private TestServer(List<String> urls, boolean outlivesJvm, @Nullable String name) {
    this.urls = urls;
    this.outlivesJvm = outlivesJvm;
    this.name = name;
  }

  /**
   * Returns the JVM-wide server under test: the one in {@code HEADROOM_TEST_URL}, whatever its
   * kind, or else {@code shared("mysql")}.
   */
  public static TestServer primary() {
    TestServer supplied = suppliedIn("HEADROOM_TEST_URL");
    return supplied != null ? supplied : shared("mysql");
  }

  /**
   * Returns the JVM-wide server of a kind, such as {@code mariadb} or {@code postgres}: the one in
   * {@code HEADROOM_TEST_MARIADB_URL} (and so on), else a container where Docker runs, else one
   * from {@code scripts/db}.
   */
  public static TestServer shared(String kind) {
    TestServer supplied = suppliedIn(variableOf(kind));
    return supplied != null ? supplied : SHARED.computeIfAbsent(kind, TestServer::startShared);
  }

  /**
   * Starts a private server, which the caller may kill and restart, and should close. That takes
   * {@code scripts/db}: on a machine that it cannot serve, such as a Mac, the test is skipped.
   *
   * @param kind a kind that {@code scripts/db} knows
   * @param options what follows the kind in {@code scripts/db start}, for example {@code
   *     "--sync-delay", "--", "--sql-mode="}
   */
  public static TestServer start(String kind, String... options) {
    String name = kind + "-" + uniqueSuffix();
    String owner = Long.toString(ProcessHandle.current().pid());
    List<String> arguments =
        new ArrayList<>(List.of("start", kind, "--name", name, "--owner", owner));
    arguments.addAll(List.of(options));
    return new TestServer(DbScript.run(arguments), false, name);
  }

  /**
   * Returns the path of a program that {@code scripts/db fetch} knows, or skips the test as {@link
   * #start} does.
   */
  public static Path program(String name) {
    return Path.of(DbScript.run(List.of("fetch", name)).get(0));
  }

  /** Returns the server's URL with its credentials; for a cluster, that of the first node. */
  public String url() {
    return urls.get(0);
  }

  /** Creates an empty database with a new name, and returns its JDBC URL with the credentials. */
  public String newDatabase() {
    Database database = new Database(url(), "headroom_" + uniqueSuffix());
    database.create();
    if (outlivesJvm) {
      Runtime.getRuntime().addShutdownHook(new Thread(database::drop));
    }
    return database.url();
  }

  /**
   * Returns the nodes of a private cluster, which end with it. A single server is its only node.
   */
  public List<TestServer> nodes() {
    if (urls.size() == 1) {
      return List.of(this);
    }
    return IntStream.range(0, urls.size())
        .mapToObj(i -> new TestServer(List.of(urls.get(i)), false, privateName() + "-" + (i + 1)))
        .toList();
  }

  /** Returns the lines of a private server's error log, since it last started. */
  public List<String> log() {
    return DbScript.run(List.of("log", privateName()));
  }

  /** Ends a private server with SIGKILL and keeps its data. */
  public void kill() {
    DbScript.run(List.of("kill", privateName()));
  }

  /** Starts a private server again on the same port and data, killing it first if it still runs. */
  public void restart() {
    DbScript.run(List.of("restart", privateName()));
  }

  /** Ends a private server and deletes its data. A shared server is left running. */
  @Override
  public synchronized void close() {
    if (name != null && !closed) {
      DbScript.run(List.of("stop", name));
      closed = true;
    }
  }

  private String privateName() {
    if (name == null) {
      throw new IllegalStateException("Other tests share this server; use TestServer.start");
    }
    return name;
  }

  private static @Nullable TestServer suppliedIn(String variable) {
    String url = System.getenv(variable);
    if (url == null || url.isBlank()) {
      return null;
    }
    return SHARED.computeIfAbsent(variable, unused -> new TestServer(List.of(url), true, null));
  }

  private static String variableOf(String kind) {
    return "HEADROOM_TEST_" + kind.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_") + "_URL";
  }

  private static TestServer startShared(String kind) {
    if (Containers.canStart(kind)) {
      return new TestServer(List.of(Containers.start(kind)), false, null);
    }
    requireScript(kind);
    return new TestServer(start(kind).urls, false, null);
  }

  /**
   * Throws, as {@link #shared} would, if the machine has no such server to offer. Starts nothing.
   */
  static void requireSource(String kind) {
    if (suppliedIn(variableOf(kind)) == null && !Containers.canStart(kind)) {
      requireScript(kind);
    }
  }

  /** A build without a shared server would skip nearly everything, so that is a failure. */
  static void requireScript(String kind) {
    try {
      DbScript.run(List.of("check", kind));
    } catch (TestAbortedException e) {
      throw new IllegalStateException(
          "The tests need a %s server. Install and start Docker, or put in %s the JDBC URL of a user who may create databases.%n%s"
              .formatted(kind, variableOf(kind), e.getMessage()));
    }
  }

  private static String uniqueSuffix() {
    return Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }
}
