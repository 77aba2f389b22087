package dev.headroom.jdbi.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Counter;
import dev.headroom.HeadroomException;
import dev.headroom.Limit;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.testservers.TestServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What callers, their log and the server's own log see, on a server that is the test's alone. */
@ParameterizedClass
@ValueSource(strings = {"postgres", "mysql", "mariadb"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ServerTroubleTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Counter CALLS = Limit.named("calls").of(1_000_000).counter("ann");
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private static TestServer server;

  @Parameter String kind;

  @BeforeParameterizedClassInvocation
  static void startServer(String kind) {
    // MySQL tells of an aborted connection only at this level.
    server =
        kind.equals("mysql")
            ? TestServer.start(kind, "--", "--log-error-verbosity=3")
            : TestServer.start(kind);
  }

  @AfterParameterizedClassInvocation
  static void stopServer() {
    server.close();
  }

  @Test
  @Order(1)
  void healthyCallsLeaveTheServersLogAlone() {
    String url = server.newDatabase();
    int start = server.log().size();
    try (JdbiHeadroom alone = JdbiHeadroom.builder(url).installSchema().build()) {
      alone.restock("delivery", SHOES.line(100_000)).orThrow();
      alone.tenant("gone").consume(CALLS.line(1)).orThrow();
      alone.maintenance().forgetTenant("gone");
    }
    assertThat(complaintsSince(start)).as("of starting, forgetting and closing").isEmpty();

    BatchWriter<String> writer = (connection, applied) -> {};
    try (JdbiHeadroom first = JdbiHeadroom.builder(url).installSchema().build();
        JdbiHeadroom second = JdbiHeadroom.builder(url).build()) {
      for (int i = 0; i < 240; i++) {
        // Runs that are long enough for an instance to trust its guesses again.
        JdbiHeadroom node = i / 12 % 2 == 0 ? first : second;
        node.deduct("order " + i, List.of(SHOES.line(1), CALLS.line(1)).subList(0, 1 + i % 2))
            .orThrow();
        if (i % 12 == 11) {
          assertThat(node.deduct("order 0", SHOES.line(1)).replayed()).isTrue();
          node.reserve("hold " + i, Duration.ofHours(1), SHOES.line(1)).orThrow();
          node.with(writer, "").confirm("hold " + i).orThrow();
          node.inTransaction((connection, joined) -> joined.consume(CALLS.line(1))).orThrow();
        }
      }
    }
    try (JdbiHeadroom repeating = JdbiHeadroom.builder(url).build()) {
      assertThat(repeating.deduct("order 0", SHOES.line(1)).replayed()).isTrue();
    }

    assertThat(complaintsSince(start)).isEmpty();
  }

  @Test
  @Order(2)
  void aReadOnlyServerIsNamedFirstAndOnce() {
    try (JdbiHeadroom headroom = start(asNewUser("reader", server.newDatabase()));
        Handle admin = Jdbi.open(server.url())) {
      String refusal = "(?is)[^.]*read.only.*";
      int start = server.log().size();
      setReadOnly(admin, true);
      long before = sessions(admin);
      try (ApplicationLog log = new ApplicationLog()) {
        List<CompletableFuture<Outcome>> calls = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
          calls.add(headroom.tenant("t" + i).async().consume(CALLS.line(1)));
          assertThatThrownBy(
                  () -> headroom.inTransaction((c, joined) -> joined.consume(CALLS.line(1))))
              .hasMessageMatching(refusal);
        }
        for (CompletableFuture<Outcome> call : calls) {
          assertThatThrownBy(call::join)
              .cause()
              .isInstanceOf(NotAppliedException.class)
              .hasMessageMatching(refusal)
              .hasMessageNotContaining("out of reach");
        }
        assertThat(headroom.balance(SHOES).available()).isEqualTo("10");
        assertThat(log.lines()).singleElement().asString().matches("(?i).*WARN.*read.only.*");
        assertThat(sessions(admin) - before).isLessThan(25);
      } finally {
        setReadOnly(admin, false);
      }
      assertThat(complaintsSince(start)).noneMatch(line -> line.contains("Aborted"));
      headroom.deduct("afterwards", SHOES.line(1)).orThrow();
    }
  }

  @Test
  @Order(3)
  void aRefusedLoginIsNamedFirstAndOnce() {
    boolean postgres = kind.equals("postgres");
    try (Handle admin = Jdbi.open(server.url())) {
      try (JdbiHeadroom headroom = start(asNewUser("shop", server.newDatabase()));
          ApplicationLog log = new ApplicationLog()) {
        admin.execute("ALTER USER " + account("shop", "new"));
        if (postgres) {
          admin.execute(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'shop'");
        } else {
          admin
              .select("SELECT id FROM information_schema.processlist WHERE user = 'shop'")
              .mapTo(long.class)
              .list()
              .forEach(id -> admin.execute("KILL " + id));
        }
        // By then the pool checks a connection before it lends it.
        LockSupport.parkNanos(Duration.ofMillis(900).toNanos());
        String refusal = postgres ? "password authentication failed" : "Access denied";

        CompletableFuture<Outcome> write = headroom.async().consume(SHOES.line(1));
        assertThatThrownBy(() -> headroom.balance(SHOES))
            .hasMessageMatching("(?s)[^.]*" + refusal + ".*")
            .hasMessageNotContaining("not available");
        assertThatThrownBy(write::join).cause().hasMessageMatching("(?s)[^.]*" + refusal + ".*");

        assertThat(log.lines()).filteredOn(line -> line.contains(refusal)).hasSize(1);
      }
    }
  }

  @Test
  @Order(4)
  void closeKeepsTheTimeoutWhileTheServerIsDown() {
    JdbiHeadroom headroom = start(server.newDatabase());
    server.kill();
    assertThatThrownBy(() -> headroom.consume(SHOES.line(1)).orThrow())
        .isInstanceOf(HeadroomException.class);
    // The pools' pauses between their tries have grown by now, and they finish those to close.
    assertThatThrownBy(() -> headroom.consume(SHOES.line(1)).orThrow())
        .hasMessageMatching("(?is)[^.]*(Communications link|connect).*")
        .hasMessageNotContaining("others hold");
    LockSupport.parkNanos(Duration.ofMillis(1_200).toNanos());
    CompletableFuture<Outcome> accepted = headroom.async().consume(SHOES.line(1));

    long started = System.nanoTime();
    headroom.close();

    assertThat(Duration.ofNanos(System.nanoTime() - started)).isLessThan(TIMEOUT.plusSeconds(1));
    assertThat(accepted).isCompletedExceptionally();
  }

  private static JdbiHeadroom start(String url) {
    try (JdbiHeadroom installing = JdbiHeadroom.builder(url).installSchema().build()) {
      installing.restock("delivery", SHOES.line(10)).orThrow();
    }
    return JdbiHeadroom.builder(url).timeout(TIMEOUT).build();
  }

  /** Returns the URL for an account that, unlike an administrator's, read_only applies to. */
  private String asNewUser(String name, String url) {
    try (Handle admin = Jdbi.open(url)) {
      admin.execute("CREATE USER " + account(name, "old"));
      admin.execute(
          kind.equals("postgres")
              ? "GRANT ALL ON SCHEMA public TO " + name
              : "GRANT ALL ON * TO " + name + "@'127.0.0.1'");
    }
    return url.replaceFirst("user=\\w+&password=\\w+", "user=" + name + "&password=old");
  }

  private String account(String name, String password) {
    return (kind.equals("postgres") ? "%s PASSWORD '%s'" : "%s@'127.0.0.1' IDENTIFIED BY '%s'")
        .formatted(name, password);
  }

  private void setReadOnly(Handle admin, boolean on) {
    if (kind.equals("postgres")) {
      admin.execute("SET default_transaction_read_only = off");
      admin.execute("ALTER SYSTEM SET default_transaction_read_only = " + on);
      admin.execute("SELECT pg_reload_conf()");
      LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
    } else {
      admin.execute("SET GLOBAL read_only = " + on);
    }
  }

  /** Returns how many connections the server has taken. */
  private long sessions(Handle admin) {
    return kind.equals("postgres")
        ? admin.select("SELECT SUM(sessions) FROM pg_stat_database").mapTo(long.class).one()
        : admin.select("SHOW GLOBAL STATUS LIKE 'Connections'").map((r, c) -> r.getLong(2)).one();
  }

  private static List<String> complaintsSince(int line) {
    return server.log().stream()
        .skip(line)
        .filter(
            text ->
                text.matches(
                    ".*((ERROR|FATAL|WARNING):|\\[(ERROR|Warning)]|Aborted|unexpected EOF|could not).*"))
        .toList();
  }
}
