package dev.headroom.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.OutcomeUnknownException;
import dev.headroom.TransactionRolledBackException;
import dev.headroom.faults.FaultyProxy.Fault;
import dev.headroom.jdbi.BatchWriter;
import dev.headroom.jdbi.JdbiHeadroom;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One call meets one fault, so that exactly one answer is right. */
class BrokenConnectionTest {
  private static final Duration SHORT = Duration.ofSeconds(1);
  private static final Counter COUNTER = Limit.named("limit").of(100).counter("key");
  private static final Counter LOOKED_UP = Limit.named("contract").of(c -> 100L).counter("key");

  private final String url = Server.newDatabase();
  private final FaultyProxy proxy = new FaultyProxy(url);
  private final JdbiHeadroom direct = JdbiHeadroom.builder(url).installSchema().build();

  @AfterEach
  void close() {
    proxy.close();
    direct.close();
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource
  void theLibrarySettlesTheDoubtItself(Fault fault) {
    try (JdbiHeadroom headroom = throughProxy(Duration.ofSeconds(15))) {
      headroom.deduct("first", COUNTER.line(1)).orThrow();
      proxy.arm(fault);

      Outcome outcome = headroom.deduct("hit", COUNTER.line(1));

      assertThat(proxy.hasFired()).isTrue();
      assertThat(outcome.isApplied()).isTrue();
      assertThat(outcome.replayed()).as("its own commit is no replay").isFalse();
      assertThat(direct.balance(COUNTER).used()).isEqualTo(BigDecimal.valueOf(2));
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"CUT_AFTER_COMMIT", "CUT_BEFORE_COMMIT"})
  void aConsumeInDoubtIsNotRunAgain(Fault fault) {
    try (JdbiHeadroom headroom = throughProxy(Duration.ofSeconds(15))) {
      headroom.consume(COUNTER.line(1)).orThrow();
      proxy.arm(fault);

      assertThatThrownBy(() -> headroom.consume(COUNTER.line(10)).orThrow())
          .isInstanceOf(OutcomeUnknownException.class);
      headroom.consume(COUNTER.line(1)).orThrow();
      assertThat(direct.balance(COUNTER).used())
          .isEqualTo(BigDecimal.valueOf(fault == Fault.CUT_AFTER_COMMIT ? 12 : 2));
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"CUT_AFTER_COMMIT", "CUT_BEFORE_COMMIT", "LATE_COMMIT"})
  void aWritersRowsCommitOnceWhateverBecomesOfTheCommit(Fault fault) {
    Jdbi sql = Jdbi.create(url);
    sql.useHandle(h -> h.execute("CREATE TABLE written (id VARCHAR(9))"));
    BatchWriter<String> rows =
        (connection, applied) ->
            Jdbi.create(connection)
                .useHandle(
                    h -> h.execute("INSERT INTO written VALUES (?)", applied.get(0).value()));
    try (JdbiHeadroom headroom = throughProxy(Duration.ofSeconds(15))) {
      proxy.arm(fault);
      assertThat(
              headroom
                  .with(rows, "hold")
                  .reserve("hit", Duration.ofHours(1), COUNTER.line(1))
                  .replayed())
          .isFalse();

      proxy.arm(fault);
      assertThat(headroom.with(rows, "longer").extend("hit", Duration.ofHours(2)).replayed())
          .isFalse();
    }
    List<String> written =
        sql.withHandle(h -> h.select("SELECT id FROM written").mapTo(String.class).list());
    assertThat(written).containsExactlyInAnyOrder("hold", "longer");
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @EnumSource(names = {"CUT_AFTER_COMMIT", "CUT_BEFORE_COMMIT"})
  void aDoubtThatOutlastsTheDeadlineIsSettledByARepeat(Fault fault) {
    try (JdbiHeadroom headroom = throughProxy(Duration.ofSeconds(5))) {
      direct.deduct("first", COUNTER.line(1)).orThrow();
      proxy.armOutage(fault);

      assertThatThrownBy(() -> headroom.deduct("hit", COUNTER.line(1)).orThrow())
          .isInstanceOf(OutcomeUnknownException.class);
      Outcome repeat = direct.deduct("hit", COUNTER.line(1));

      assertThat(repeat.isApplied()).isTrue();
      assertThat(repeat.replayed()).isEqualTo(fault == Fault.CUT_AFTER_COMMIT);
      assertThat(direct.balance(COUNTER).used()).isEqualTo(BigDecimal.valueOf(2));
      proxy.heal();
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @ValueSource(booleans = {false, true})
  void aCallEndsByItsDeadlineWhileTheServerIsOutOfReach(boolean limitFunction) {
    try (JdbiHeadroom headroom = throughProxy(SHORT)) {
      proxy.refuse();
      // By then the pool checks a connection before it lends it, and so finds that it has none.
      Waits.pause(Duration.ofMillis(600));

      assertFailsInTime(headroom, limitFunction ? LOOKED_UP : COUNTER);
      proxy.heal();
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @ValueSource(booleans = {false, true})
  void aCallEndsByItsDeadlineWhileThePoolIsEmpty(boolean limitFunction) throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(1);
    try (HikariDataSource pool = new HikariDataSource(config);
        JdbiHeadroom headroom = JdbiHeadroom.builder(pool).timeout(SHORT).build();
        Connection taken = pool.getConnection()) {
      assertFailsInTime(headroom, limitFunction ? LOOKED_UP : COUNTER);
      assertThat(taken.isClosed()).isFalse();
    }
  }

  @Test
  void aJoinedCallOnALostConnectionSaysThatTheTransactionIsGone() throws SQLException {
    try (Connection connection = DriverManager.getConnection(proxy.url())) {
      connection.setAutoCommit(false);
      Headroom joined = direct.in(connection);
      joined.deduct("first", COUNTER.line(1)).orThrow();
      proxy.refuse();

      assertThatThrownBy(() -> joined.deduct("second", COUNTER.line(1)).orThrow())
          .isInstanceOf(TransactionRolledBackException.class);
    }
    assertThat(direct.deduct("first", COUNTER.line(1)).replayed()).isFalse();
  }

  /** Such a driver repeats a cut transaction's statements and ignores what they now return. */
  @Test
  void aDriverThatReplaysTransactionsIsRefused() {
    String replaying =
        proxy
                .url()
                .replaceFirst("jdbc:\\w+:", "jdbc:mariadb:sequential:")
                .replace("sslMode=DISABLED", "sslMode=disable")
            + "&transactionReplay=true";

    assertThatThrownBy(() -> JdbiHeadroom.builder(replaying).build().close())
        .hasMessageContaining("transactionReplay");
  }

  private static void assertFailsInTime(JdbiHeadroom headroom, Counter counter) {
    long started = System.nanoTime();
    assertThatThrownBy(() -> headroom.deduct("late", counter.line(1)).orThrow())
        .isInstanceOf(NotAppliedException.class);
    assertThat(Waits.since(started)).isLessThan(SHORT.plus(Waits.SLACK));
  }

  private JdbiHeadroom throughProxy(Duration timeout) {
    return JdbiHeadroom.builder(proxy.url()).timeout(timeout).sweeper(false).build();
  }
}
