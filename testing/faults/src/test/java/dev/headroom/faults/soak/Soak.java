package dev.headroom.faults.soak;

import dev.headroom.Operation;
import dev.headroom.faults.Server;
import dev.headroom.faults.Waits;
import dev.headroom.faults.soak.Application.Setup;
import dev.headroom.faults.soak.Journal.Call;
import dev.headroom.jdbi.JdbiHeadroom;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** One round: applications at work on a new database, a series of faults, then the evidence. */
final class Soak implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** How long it took, at most, from the end of a fault until its victims had verdicts again. */
  final Map<Mishap, Duration> longestRecovery = new EnumMap<>(Mishap.class);

  private final String url = Server.newDatabase();
  private final Path folder;
  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, List<Call>> stories = new HashMap<>();

  /** Every round starts in the morning, so that it stays within one daily window. */
  private final Duration clockOffset =
      Duration.between(Instant.now(), Instant.parse("2030-01-01T06:00:00Z"));

  Soak(Path folder) throws IOException, SQLException {
    this.folder = folder;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE business_row (call_key VARCHAR(100) PRIMARY KEY)");
      statement.execute(Rows.TABLE);
    }
    try (JdbiHeadroom headroom = headroom(Duration.ZERO).installSchema().build()) {
      insistOn(
          List.of(onAllPlenty(Operation.RESTOCK, "opening", 1_000_000_000)), headroom, "before");
    }
  }

  /** Starts an application. Each one's clock is 50 ms ahead of the one before. */
  void add(Setup setup, Duration timeout, int inFlight) throws IOException {
    int n = nodes.size();
    Node node =
        new Node(
            folder.resolve("app" + n),
            new Node.Profile(setup, timeout, inFlight),
            clockOffset.plusMillis(50L * n),
            url);
    nodes.add(node);
    node.start();
  }

  /** Spreads the faults over at least that many verdicts. Each victim must recover by itself. */
  void inflict(List<Mishap> mishaps, long verdicts) throws IOException {
    nodes.forEach(Node::awaitProgress);
    for (int i = 0; i < mishaps.size(); i++) {
      Mishap mishap = mishaps.get(i);
      Node victim = nodes.get(i % nodes.size());
      mishap.strike(victim);
      long struck = System.nanoTime();
      (mishap == Mishap.KILL_SERVER ? nodes : List.of(victim)).forEach(Node::awaitProgress);
      longestRecovery.merge(mishap, Waits.since(struck), (a, b) -> a.compareTo(b) > 0 ? a : b);
      long due = verdicts * (i + 1) / mishaps.size();
      Waits.until("the work goes on", () -> nodes.stream().mapToLong(Node::verdicts).sum() >= due);
    }
    nodes.forEach(Node::awaitProgress);
  }

  /** Stops the applications, settles what they left in doubt, and lets every hold expire. */
  Evidence finish() throws IOException, SQLException {
    for (Node node : nodes) {
      node.askToStop();
    }
    for (Node node : nodes) {
      node.awaitExit();
      for (Path journal : node.journals) {
        Journal.read(journal, stories);
      }
    }
    List<Step> steps = new ArrayList<>();
    for (List<Call> calls : stories.values()) {
      Step last = calls.get(calls.size() - 1).step();
      List<Told> told = calls.stream().filter(c -> c.step().equals(last)).map(Call::told).toList();
      if (last.operation() != Operation.CONSUME
          && told.stream().anyMatch(Told::leavesDoubt)
          && told.stream().noneMatch(Told::isVerdict)) {
        steps.add(last);
      }
    }
    // This waits for any lock that a silent connection still has.
    steps.add(onAllPlenty(Operation.DEDUCT, "closing", 1));
    try (JdbiHeadroom headroom = headroom(Duration.ZERO).build()) {
      insistOn(steps, headroom, "after");
      insistOn(releasesOfAllocations(), headroom, "releases");
    }
    try (JdbiHeadroom later = headroom(Duration.ofHours(1)).build();
        Connection connection = DriverManager.getConnection(url)) {
      Waits.until(
          "all holds have expired",
          () -> later.maintenance().sweep() == 0 && !Evidence.hasHolds(connection));
      return Evidence.collect(
          stories, later, connection, nodes.stream().map(node -> node.feed).toList());
    }
  }

  /** Those that were said to be released too, since a faulty engine may have lost the release. */
  private List<Step> releasesOfAllocations() {
    return stories.values().stream()
        .flatMap(List::stream)
        .filter(call -> call.step().operation() == Operation.ALLOCATE)
        .filter(call -> call.told().kind() == Told.Kind.APPLIED)
        .map(call -> new Step(Operation.RELEASE, call.step().story(), ""))
        .distinct()
        .toList();
  }

  private void insistOn(List<Step> steps, JdbiHeadroom headroom, String name) throws IOException {
    Path path = folder.resolve(name);
    try (Journal journal = new Journal(path)) {
      Caller caller = new Caller(headroom, TIMEOUT, journal);
      List<Story> open = new ArrayList<>(steps.stream().map(Story::insistingOn).toList());
      Waits.until(
          "every repeat has a verdict",
          () -> {
            open.stream().map(caller::async).toList().forEach(CompletableFuture::join);
            open.removeIf(Story::isOver);
            return open.isEmpty();
          });
    }
    Journal.read(path, stories);
  }

  private JdbiHeadroom.Builder headroom(Duration ahead) {
    Clock clock = Clock.offset(Clock.systemUTC(), clockOffset.plus(ahead));
    return JdbiHeadroom.builder(url).clock(clock).timeout(TIMEOUT).sweeper(false);
  }

  private static Step onAllPlenty(Operation operation, String id, long amount) {
    Map<String, Long> amounts = new TreeMap<>();
    for (int i = 0; i < Catalog.PLENTY_ITEMS; i++) {
      amounts.put("" + Catalog.PLENTY + i, amount);
    }
    return new Step(operation, id, Step.linesOf(amounts));
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
  }
}
