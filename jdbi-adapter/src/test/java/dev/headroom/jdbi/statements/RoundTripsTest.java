package dev.headroom.jdbi.statements;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.HeadroomListener;
import dev.headroom.HistoryEntry;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.contract.Events;
import dev.headroom.contract.Gate;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.ttddyy.dsproxy.QueryInfo;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Batches on Headroom's own pool, where one whose guess holds is a single round trip. */
@ParameterizedClass
@EnumSource(value = DatabaseKind.class, names = "H2", mode = EnumSource.Mode.EXCLUDE)
class RoundTripsTest {

  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Counter SHOES = WAREHOUSE.counter("shoes");
  private static final Counter SOCKS = WAREHOUSE.counter("socks");
  private static final Counter LOTS = WAREHOUSE.counter("milk");
  private static final Counter ROLLING =
      Limit.named("calls").per(Window.rolling(Duration.ofHours(1))).of(100).counter("k");
  private static final Duration HOUR = Duration.ofHours(1);

  private static SqlFixture fixture;

  @Parameter DatabaseKind kind;

  private final MutableClock clock = new MutableClock(Instant.parse("2030-01-01T00:00:00Z"));
  private final List<String> sent = new CopyOnWriteArrayList<>();
  private final Events events = new Events();
  private JdbiHeadroom headroom;
  private JdbiHeadroom other;

  @BeforeParameterizedClassInvocation
  static void createDatabase(DatabaseKind kind) {
    fixture = kind.newFixture();
  }

  @AfterParameterizedClassInvocation
  static void closeDatabase() {
    fixture.close();
  }

  @BeforeEach
  void start() {
    fixture.empty();
    other = fixture.start(settings -> settings.clock(clock).sweeper(false));
    headroom = startOn(pool -> {});
    headroom.restock("delivery", List.of(SHOES.line(10), SOCKS.line(20))).orThrow();
  }

  private JdbiHeadroom startOn(Consumer<HikariDataSource> settings) {
    return JdbiHeadroom.builderOnOwnPool(
            () -> {
              HikariDataSource pool = new RecordingPool();
              settings.accept(pool);
              return pool;
            })
        .clock(clock)
        .sweeper(false)
        .listener(events)
        .timeout(HOUR)
        .build();
  }

  @AfterEach
  void reconcile() {
    headroom.close();
    assertThat(other.maintenance().reconcile().drifts()).isEmpty();
    other.close();
  }

  @Test
  void aGuessThatHoldsIsOneString() {
    headroom.restock("lot", LOTS.line(5), clock.instant().plus(HOUR)).orThrow();
    headroom.consume(ROLLING.line(1)).orThrow();
    List<Supplier<Outcome>> calls =
        List.of(
            () -> headroom.deduct("'; DROP TABLE headroom_hold; -- \\", SHOES.line(1)),
            () -> headroom.consume(SHOES.line(1)),
            () -> headroom.reserve("hold", HOUR, SHOES.line(1)),
            () -> headroom.deduct("rolling", ROLLING.line(1)),
            () -> headroom.deduct("from a lot", LOTS.line(1)),
            () ->
                headroom.deduct(
                    "cart", List.of(SHOES.line(1), SOCKS.line(2), LOTS.line(1), ROLLING.line(3))),
            () -> headroom.transfer("move", LOTS.line(1), SOCKS),
            () -> headroom.deduct("draw", Draw.of(8).from(SHOES, SOCKS)));

    for (Supplier<Outcome> call : calls) {
      sent.clear();
      call.get().orThrow();
      assertThat(sent.get(0)).contains("<= limit_amount");
      assertOneString();
    }
    sent.clear();
    assertThat(headroom.deduct("sold out", SHOES.line(1)).isApplied()).isFalse();
    assertOneString();
    assertThat(other.balances(List.of(SHOES, SOCKS, LOTS, ROLLING)).values())
        .extracting(balance -> balance.used().intValue())
        .containsExactly(10, 4, 2, 5);
  }

  @Test
  void aStatementBehindAFailedCheckRaisesNoErrorOfItsOwn() {
    headroom
        .restock("late", LOTS.lot("y").line(7), clock.instant().plus(HOUR.multipliedBy(45)))
        .orThrow();
    headroom
        .restock("soon", LOTS.lot("x").line(5), clock.instant().plus(HOUR.multipliedBy(20)))
        .orThrow();
    headroom.reserve("lots", HOUR, LOTS.line(6)).orThrow();
    headroom.reserve("plain", HOUR, SHOES.line(1)).orThrow();

    // Each would insert a hold's row that is there: its id is in use, or a loss has changed its
    // rows.
    assertThat(headroom.reserve("plain", HOUR, SHOES.line(1)).replayed()).isTrue();
    headroom.writeOff("broken", LOTS.lot("x").line(2)).orThrow();
    headroom.increase("more", "lots", LOTS.line(1)).orThrow();

    assertThat(headroom.level(LOTS).held()).isEqualByComparingTo("7");
    assertThat(headroom.level(SHOES).held()).isEqualByComparingTo("1");
  }

  @Test
  void eachKindOfCallHasItsRoundTrips() {
    BatchWriter<String> writer =
        (connection, applied) -> connection.createStatement().execute("SELECT 1");
    headroom.with(writer, "").reserve("first", HOUR, SHOES.line(1)).orThrow();
    headroom.reserve("second", HOUR, SHOES.line(1)).orThrow();
    sent.clear();

    headroom.with(writer, "").deduct("checkout", SHOES.line(1)).orThrow();
    assertTrips(3, 4);
    headroom.confirm("first").orThrow();
    assertTrips(2, 3);
    headroom.release("second").orThrow();
    assertTrips(2, 3);
    headroom.restock("more", SHOES.line(1)).orThrow();
    assertOneString();
    headroom.inTransaction(
        (connection, joined) -> joined.deduct("joined", SHOES.line(1)).orThrow());
    assertThat(sent).hasSize(3).endsWith("commit");
  }

  @Test
  void anIdleReaderOfTheFeedSendsTwoQueries() throws Exception {
    String latest = headroom.latestCursor();
    sent.clear();
    assertThat(headroom.changes(latest, 9)).isEmpty();
    assertThat(sent).hasSize(2);

    other.tenant("acme").restock("theirs", SHOES.line(1)).orThrow();
    AutoCloseable follower = headroom.follow("search", latest, changes -> {});
    // A poll begins by reading the follower's rows. The first ones look for changes too.
    while (sent.stream().filter(RoundTripsTest::readsTwoRows).count() < 6) {
      Thread.sleep(10);
    }
    follower.close();

    List<String> lastPolls = sent.subList(sent.size() - 4, sent.size());
    assertThat(lastPolls).allMatch(sql -> sql.contains("SELECT"));
    assertThat(lastPolls).filteredOn(RoundTripsTest::readsTwoRows).hasSize(2);
  }

  private static boolean readsTwoRows(String sql) {
    return sql.matches(".*SELECT .* WHERE \\([^()]*\\) OR \\([^()]*\\)");
  }

  @Test
  void besideAnotherInstanceTheRowsComeFirstAndAreWrittenOnce() {
    BatchWriter<String> writer =
        (connection, applied) -> connection.createStatement().execute("SELECT 1");
    other.deduct("elsewhere", SHOES.line(1)).orThrow();
    headroom.with(writer, "").deduct("finds out", SHOES.line(1)).orThrow();
    other.deduct("elsewhere again", SHOES.line(1)).orThrow();
    sent.clear();

    Outcome first = headroom.with(writer, "").deduct("checkout", SHOES.line(1));

    assertThat(sent.get(0)).startsWith("INSERT INTO headroom_ledger");
    assertThat(sent.get(1)).isEqualTo("SELECT 1");
    assertThat(sent.get(2)).contains("FOR UPDATE");
    assertThat(sent.get(3)).contains("<= limit_amount").doesNotContain("'R'");
    assertTrips(4, 4);
    assertThat(other.deduct("checkout", SHOES.line(1)).orThrow().movements())
        .isEqualTo(first.orThrow().movements())
        .singleElement()
        .returns(BigDecimal.valueOf(4), movement -> movement.balance().used());
    List<String> inView =
        fixture
            .jdbi()
            .withHandle(
                h ->
                    h.select(
                            "SELECT operation FROM headroom_movement WHERE request_id = 'checkout'")
                        .mapTo(String.class)
                        .list());
    assertThat(inView).containsExactly("DEDUCT");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aChangedCounterStopsTheStringBeforeItsCommit(int lines) {
    other.deduct("elsewhere", SHOES.line(10)).orThrow();

    Outcome outcome =
        headroom.deduct("here", List.of(SHOES.line(1), SOCKS.line(1)).subList(0, lines));

    assertThat(outcome.isApplied()).isFalse();
    assertThat(outcome.replayed()).isFalse();
    assertThat(other.balance(SOCKS).used()).isZero();
    assertThat(events.retries()).isEmpty();
  }

  @Test
  void aWrongGuessIsRolledBackThoughTheDriverTracksTheTransaction() {
    try (JdbiHeadroom tracking =
        startOn(pool -> pool.addDataSourceProperty("useLocalTransactionState", "true"))) {
      tracking.deduct("first", SHOES.line(1)).orThrow();
      other.deduct("elsewhere", SHOES.line(9)).orThrow();

      assertThat(tracking.deduct("here", SHOES.line(1)).isApplied()).isFalse();
    }
  }

  @Test
  void aBatchCommitsAfterAStreamedResultThoughTheDriverTracksTheTransaction() {
    assumeTrue(kind == DatabaseKind.MYSQL, "an option of Connector/J");
    BatchWriter<String> reading =
        (connection, applied) -> {
          try (Statement query = connection.createStatement()) {
            query.setFetchSize(Integer.MIN_VALUE);
            query.executeQuery("SELECT 1").next();
          }
        };
    try (JdbiHeadroom tracking =
        startOn(pool -> pool.addDataSourceProperty("useLocalTransactionState", "true"))) {
      tracking.with(reading, "").consume(SHOES.line(1)).orThrow();

      assertThat(other.balance(SHOES).used()).isOne();
    }
  }

  @Test
  void aDriverThatStreamsResultsStillReadsTheStringToItsEnd() {
    String size = kind == DatabaseKind.MYSQL ? String.valueOf(Integer.MIN_VALUE) : "1";
    String name = kind == DatabaseKind.POSTGRES ? "defaultRowFetchSize" : "defaultFetchSize";
    try (JdbiHeadroom streaming = startOn(pool -> pool.addDataSourceProperty(name, size))) {
      streaming.deduct("first", SHOES.line(1)).orThrow();
      other.restock("more", SHOES.line(10)).orThrow();

      assertThat(streaming.deduct("large", SHOES.line(15)).isApplied()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'); DROP TABLE headroom_hold; -- ",
        "\\' OR 1 #",
        "? ?",
        "{d 'x'}",
        "서울 \uD83D\uDC5F",
        "a\0\r\n\u001a"
      })
  void anyTextStaysTextInTheString(String text) {
    Counter odd = WAREHOUSE.counter(text);
    Headroom view = headroom.tenant(text).note(text);
    view.restock("delivery", odd.line(new BigDecimal("2.5"))).orThrow();

    view.reserve(text, HOUR, odd.line(1)).orThrow();

    assertThat(other.tenant(text).request(text).orElseThrow().note()).contains(text);
    assertThat(other.tenant(text).level(odd).held()).isOne();
    assertThat(other.tenant(text).balance(odd).available()).isEqualTo("1.5");
  }

  @Test
  void aBackslashIsNeverStoredTwice() {
    assumeTrue(kind == DatabaseKind.MYSQL, "the other drivers follow the session's mode");
    Consumer<HikariDataSource> unknownToTheDriver =
        pool -> pool.setConnectionInitSql("SET sql_mode = 'NO_BACKSLASH_ESCAPES'");
    String note = "\\ \"a\" '";

    assertThatThrownBy(() -> startOn(unknownToTheDriver))
        .isInstanceOf(SchemaException.class)
        .hasMessageContaining("sessionVariables");
    try (JdbiHeadroom binding =
        startOn(
            unknownToTheDriver.andThen(
                pool -> pool.setJdbcUrl(fixture.url() + "&useServerPrepStmts=true")))) {
      binding.note(note).deduct("order", SHOES.line(1)).orThrow();
    }
    assertThat(other.request("order").orElseThrow().note()).contains(note);
  }

  @Test
  void aGuessAtManyCountersIsCheckedOnEach() {
    List<Line> lines =
        IntStream.range(0, 470).mapToObj(i -> WAREHOUSE.counter("k" + i).line(1 + i % 7)).toList();
    for (String id : List.of("a", "b", "c")) {
      headroom.restock(id, lines).orThrow();
    }
    sent.clear();
    headroom.consume(lines).orThrow();
    assertOneString();
    other.consume(List.of(lines.get(469), lines.get(469))).orThrow();

    assertThat(headroom.consume(lines).isApplied()).isFalse();
  }

  @Test
  void aRefusalIsNotMadeOnAnOldGuess() {
    other.restock("more", SHOES.line(10)).orThrow();

    assertThat(headroom.deduct("large", SHOES.line(15)).isApplied()).isTrue();
  }

  @Test
  void aUsedIdStopsItToo() {
    headroom.deduct("order", SHOES.line(1)).orThrow();

    assertThat(headroom.deduct("order", SHOES.line(1)).replayed()).isTrue();
    assertThat(other.balance(SHOES).used()).isOne();
  }

  @Test
  void callsThatWaitForALockAreNotLeftInDoubt() throws SQLException {
    List<CompletableFuture<Outcome>> waiting;
    try (Connection caller = fixture.connect()) {
      other.in(caller).deduct("open", SHOES.line(1)).orThrow();
      waiting =
          List.of(
              headroom.async().consume(SHOES.line(2)),
              headroom.async().deduct("open", SHOES.line(1)));
      while (events.retries().isEmpty() && !waiting.get(0).isDone()) {
        LockSupport.parkNanos(1_000_000);
      }
      headroom.deduct("passing", SOCKS.line(1)).orThrow();
      caller.rollback();
    }

    waiting.forEach(call -> call.join().orThrow());
    assertThat(events.retries()).containsOnly(HeadroomListener.RetryCause.LOCK_WAIT);
    assertThat(other.balance(SHOES).used()).isEqualTo("3");
  }

  @Test
  void aUsersSqlIsOneStatementAtATime() {
    assumeTrue(kind != DatabaseKind.POSTGRES, "its driver always splits a string");
    BatchWriter<String> injected =
        (connection, applied) -> connection.createStatement().execute(applied.get(0).value());

    headroom.with(injected, "DO 'a; b' /* ; DO 2 */").consume(SHOES.line(1)).orThrow();
    assertThatThrownBy(() -> headroom.with(injected, "DO 1; DO 2").consume(SHOES.line(1)))
        .hasCauseInstanceOf(SQLSyntaxErrorException.class);
    assertThatThrownBy(
            () ->
                headroom.inTransaction(
                    (connection, joined) -> connection.createStatement().execute("DO 1; DO 2")))
        .isInstanceOf(SQLSyntaxErrorException.class);
  }

  @Test
  void aBatchSpansTenantsAndStoresOneSumForItsConsumes() {
    Gate gate = new Gate();
    try (JdbiHeadroom gated =
        JdbiHeadroom.builder(fixture.url())
            .clock(clock)
            .maxTransactions(1)
            .listener(gate)
            .listener(events)
            .build()) {
      gate.stall(gated);
      List<CompletableFuture<Outcome>> calls =
          IntStream.range(0, 30)
              .mapToObj(i -> gated.tenant("t" + i % 3).async().consume(ROLLING.line(2)))
              .toList();
      gate.open();
      calls.forEach(call -> call.join().orThrow());
    }

    assertThat(events.batches()).contains(30);
    assertThat(other.tenant("t1").history(ROLLING, 0, 100))
        .singleElement()
        .returns(BigDecimal.valueOf(20), HistoryEntry::usedChange);
    long requests =
        fixture
            .jdbi()
            .withHandle(
                h ->
                    h.select(
                            "SELECT COUNT(*) FROM headroom_ledger WHERE tenant = 't1' AND kind = 'R'")
                        .mapTo(long.class)
                        .one());
    assertThat(requests).isZero();
  }

  /**
   * PostgreSQL would log a failed check as an error, so there the client checks before it commits.
   */
  private void assertOneString() {
    assertTrips(1, 2);
  }

  private void assertTrips(int elsewhere, int onPostgres) {
    assertThat(sent).hasSize(kind == DatabaseKind.POSTGRES ? onPostgres : elsewhere);
    assertThat(sent.get(sent.size() - 1)).endsWith("COMMIT");
    sent.clear();
  }

  /** Notes each statement and each commit, but for the clock's and the session's settings. */
  private final class RecordingPool extends HikariDataSource {
    RecordingPool() {
      setJdbcUrl(fixture.url());
    }

    @Override
    public HikariPoolMXBean getHikariPoolMXBean() {
      return null;
    }

    @Override
    public Connection getConnection() throws SQLException {
      return ProxyDataSourceBuilder.create(
              new SingleConnectionDataSource(super.getConnection(), false))
          .afterQuery(
              (execution, queries) ->
                  queries.stream()
                      .map(QueryInfo::getQuery)
                      .filter(sql -> sql.contains("headroom_") || sql.matches("COMMIT|SELECT 1"))
                      .forEach(sent::add))
          .afterMethod(
              call -> {
                if (call.getMethod().getName().equals("commit")) {
                  sent.add("commit");
                }
              })
          .build()
          .getConnection();
    }
  }
}
