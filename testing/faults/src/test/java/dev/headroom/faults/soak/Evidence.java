package dev.headroom.faults.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.headroom.Balance;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.HistoryEntry;
import dev.headroom.faults.soak.Journal.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the callers were told, beside what the database holds once every hold has ended.
 *
 * @param stories the calls on each request id, in order
 * @param ledger the ids of those calls that a look-up finds
 * @param businessRows the keys of the joined calls whose transactions committed
 * @param writtenRows how often the writer has written each of its rows
 * @param feed what the first follower read, through its kills
 * @param followersAgree whether every other one read the same
 * @param drifted how many counters the library's own reconciliation found wrong
 */
record Evidence(
    Map<String, List<Call>> stories,
    List<Book> books,
    Set<String> ledger,
    Set<String> businessRows,
    Map<String, Long> writtenRows,
    List<Follower.Fed> feed,
    boolean followersAgree,
    long drifted) {
  private static final int PAGE = 10_000;

  /** One counter, with its whole history. */
  record Book(Counter counter, Balance balance, List<HistoryEntry> history) {}

  static Evidence collect(
      Map<String, List<Call>> stories, Headroom headroom, Connection connection, List<Path> feeds)
      throws IOException {
    boolean agree = true;
    for (Path feed : feeds) {
      try (Follower follower = new Follower(feed)) {
        follower.readToTheEnd(headroom);
      }
      agree &= Files.mismatch(feed, feeds.get(0)) < 0;
    }
    List<Book> books =
        steps(stories)
            .flatMap(step -> step.amounts().keySet().stream())
            .distinct()
            .map(name -> book(Catalog.counter(name), headroom))
            .toList();
    return new Evidence(
        stories,
        books,
        recorded(stories, headroom),
        Set.copyOf(column(connection, "SELECT call_key FROM business_row")),
        column(connection, "SELECT row_text FROM written_row").stream()
            .collect(groupingBy(text -> text, counting())),
        Follower.read(feeds.get(0)),
        agree,
        headroom.maintenance().reconcile().drifted());
  }

  /** Reads the table, since the API shows a due hold as expired before it is given back. */
  static boolean hasHolds(Connection connection) {
    return !column(
            connection,
            "SELECT 1 FROM headroom_hold WHERE closed_at = " + Long.MAX_VALUE + " LIMIT 1")
        .isEmpty();
  }

  private static Stream<Step> steps(Map<String, List<Call>> stories) {
    return stories.values().stream().flatMap(List::stream).map(Call::step);
  }

  private static Set<String> recorded(Map<String, List<Call>> stories, Headroom headroom) {
    Set<String> ids = steps(stories).filter(Step::hasOwnId).map(Step::id).collect(toSet());
    return ids.parallelStream().filter(id -> headroom.request(id).isPresent()).collect(toSet());
  }

  private static Book book(Counter counter, Headroom headroom) {
    List<HistoryEntry> history = new ArrayList<>();
    Instant inWindow = headroom.balance(counter).resetsAt().orElse(Instant.EPOCH).minusMillis(1);
    List<HistoryEntry> page;
    do {
      long after = history.isEmpty() ? 0 : history.get(history.size() - 1).cursor();
      page = headroom.history(counter, inWindow, after, PAGE);
      history.addAll(page);
    } while (page.size() == PAGE);
    return new Book(counter, headroom.balance(counter), history);
  }

  private static List<String> column(Connection connection, String query) {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return values;
  }
}
