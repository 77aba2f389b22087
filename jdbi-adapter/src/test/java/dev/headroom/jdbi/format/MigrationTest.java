package dev.headroom.jdbi.format;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.Counter;
import dev.headroom.Limit;
import dev.headroom.SchemaException;
import dev.headroom.Window;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.Traces;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The copy of format 1, seen in the tables. {@link StoredFormatTest} sees it through the API. */
class MigrationTest {
  private static final String CUT = "The node died";

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void nodesThatStartAtOnceCopyEachRowOnce(DatabaseKind kind) throws Exception {
    OldDatabase database = OldDatabase.of(kind);
    database.run("V1_1", "V1_1", "V3");
    Callable<Boolean> node =
        () -> {
          database.copy();
          return true;
        };
    ExecutorService nodes = Executors.newFixedThreadPool(3);
    try {
      for (Future<Boolean> started : nodes.invokeAll(Collections.nCopies(3, node))) {
        started.get();
      }
    } finally {
      nodes.shutdown();
    }
    assertWhole(database);
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void aCopyThatDiesBeforeEachCommitResumes(DatabaseKind kind) throws Exception {
    OldDatabase database = OldDatabase.of(kind);
    database.run("V1_1", "V3");
    int deaths = 0;
    while (database.count("headroom_schema WHERE version = 1") == 1) {
      try (Connection connection = DriverManager.getConnection(database.url())) {
        database.copyOn(closedAtSecondCommit(connection));
      } catch (SQLException e) {
        assertThat(++deaths).as(e.toString()).isLessThan(50);
      }
    }
    assertThat(deaths).isGreaterThan(5);
    assertWhole(database);
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void format1IsCopiedIfItsUpgradeToFormat2WasNeverFinished(DatabaseKind kind) {
    OldDatabase database = OldDatabase.of(kind);
    database.run("V1_1", "V2");

    JdbiHeadroom.builder(database.url()).installSchema().sweeper(false).build().close();

    assertWhole(database);
  }

  /** Each mostly waits for its own server's DDL, so they run side by side. */
  @Test
  void aSchemaChangeThatIsCutBetweenAnyTwoStatementsResumes() {
    Stream.of(DatabaseKind.values())
        .parallel()
        .forEach(
            kind -> assertThatNoException().as("%s", kind).isThrownBy(() -> cutEverywhere(kind)));
  }

  private void cutEverywhere(DatabaseKind kind) {
    int cuts = 0;
    for (boolean cut = true; cut; cuts++) {
      OldDatabase database = OldDatabase.of(kind);
      JdbiHeadroom.Builder dying = JdbiHeadroom.builder(cutAfter(cuts, database.url()));
      Throwable death = catchThrowable(() -> dying.installSchema().sweeper(false).build().close());
      cut = death != null;
      if (cut) {
        assertThat(death).hasStackTraceContaining(CUT);
        assertThatThrownBy(() -> JdbiHeadroom.builder(database.url()).build())
            .as("a node must not serve half a schema")
            .isInstanceOf(SchemaException.class);
      }

      try (JdbiHeadroom headroom =
          JdbiHeadroom.builder(database.url()).installSchema().sweeper(false).build()) {
        assertWhole(database);
        assertThat(database.count("headroom_stock")).isEqualTo(4);
        assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
      }
    }
    assertThat(cuts).isGreaterThan(12);
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void commitsAndStatementsFollowTheRowsHoweverManyTenantsHaveThem(DatabaseKind kind)
      throws Exception {
    OldDatabase database = OldDatabase.of(kind);
    String numbers =
        IntStream.range(0, 20)
            .mapToObj(i -> "SELECT " + i + " AS i")
            .collect(joining(" UNION ALL ", "(", ")"));
    Map<String, String> columns =
        Map.of(
            "counter",
            "counter_key, limit_amount, used_amount, version, revision, pinned, ever_held, resets_at",
            "hold",
            "counter_key, expires_at, request_id, amount",
            "ledger",
            "ledger_key, written_at, body");
    columns.forEach(
        (table, names) ->
            database.execute(
                """
                INSERT INTO headroom_%1$s (tenant, %2$s)
                SELECT CONCAT('t', a.i, '-', b.i), %2$s FROM headroom_%1$s, %3$s a, %3$s b
                WHERE tenant <> ''
                """
                    .formatted(table, names, numbers)));
    long rows = columns.keySet().stream().mapToLong(t -> database.count("headroom_" + t)).sum();
    database.run("V1_1", "V3");
    List<String> calls = new ArrayList<>();

    try (Connection connection =
        ProxyDataSourceBuilder.create(new DriverManagerDataSource(database.url()))
            .beforeMethod(call -> calls.add(call.getMethod().getName()))
            .build()
            .getConnection()) {
      database.copyOn(connection);
    }

    assertThat(Collections.frequency(calls, "commit")).isBetween(4, (int) rows / 250 + 10);
    assertThat(Collections.frequency(calls, "executeQuery")).isBetween(4, (int) rows / 25);
    assertEachRowWasCopied(database);
    assertThat(database.count("headroom_hold WHERE first_line")).isEqualTo(404);
    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(database.url()).installSchema().sweeper(false).build()) {
      assertThat(headroom.tenant("t7-19").history(SampleLedger.SHOES, 0, 100))
          .isNotEmpty()
          .isEqualTo(headroom.tenant(SampleLedger.TENANT).history(SampleLedger.SHOES, 0, 100));
    }
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void aDamagedRequestKeepsItsIdAndBlocksNothing(DatabaseKind kind) throws Exception {
    OldDatabase database = OldDatabase.of(kind);
    database.execute(
        "UPDATE headroom_ledger SET body = ledger_key WHERE tenant <> '' AND OCTET_LENGTH(ledger_key) = 7");
    database.run("V1_1", "V3");
    database.copy();
    assertThat(database.count("headroom_ledger WHERE body LIKE '%damaged%' AND kind = 'R'"))
        .isOne();
    assertThat(database.count("headroom_ledger WHERE kind = 'H' OR position = 0"))
        .isEqualTo(database.count("headroom_v1_ledger"));
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void tablesInALaterFormatAreNeverSetAside(DatabaseKind kind) {
    OldDatabase database = new OldDatabase(kind, kind.newDatabase());
    database.run("V3");
    // MySQL skips the rename, and the others refuse it.
    Throwable refusal = catchThrowable(() -> database.run("V1_1"));
    assertThat(refusal == null).isEqualTo(kind.schemaLocation().endsWith("mysql"));
    assertThat(database.count("headroom_counter WHERE next_due > 0")).isZero();
  }

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void whatWasCopiedShowsInTheViewsAndIsForgottenInBothFormats(DatabaseKind kind) throws Exception {
    OldDatabase database = OldDatabase.of(kind);
    Jdbi jdbi = Jdbi.create(database.url());
    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(database.url()).installSchema().sweeper(false).build()) {
      assertThat(database.count("headroom_movement"))
          .isPositive()
          .isEqualTo(database.count("headroom_movement WHERE request_id IS NOT NULL"));
      assertThat(Traces.of("per-buyer", jdbi)).contains("headroom_v1_counter.counter_key");

      headroom.forget(SampleLedger.PER_BUYER);

      assertThat(Traces.of("per-buyer", jdbi)).isEmpty();
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
    }
  }

  @Test
  void forgettingAFortnightLeavesTheOldRowsOfTheDayOfThatName() throws Exception {
    OldDatabase database = OldDatabase.of(DatabaseKind.H2);
    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(database.url()).installSchema().sweeper(false).build()) {
      long counters = database.count("headroom_v1_counter");
      Counter daily = SampleLedger.DAILY;

      headroom.forget(
          Limit.named(daily.name())
              .per(Window.day(ZoneOffset.UTC).times(14))
              .of(1)
              .counter(daily.key()));

      assertThat(database.count("headroom_v1_counter")).isEqualTo(counters);
    }
  }

  private static void assertWhole(OldDatabase database) {
    assertThat(database.column("SELECT version FROM headroom_schema")).containsExactly("3");
    assertEachRowWasCopied(database);
    assertThat(database.count("headroom_hold WHERE first_line")).isEqualTo(4);
    assertThat(
            database.column(
                "SELECT CONCAT(limit_source, zone) FROM headroom_counter WHERE kind = 'day'"))
        .containsOnly("CONSTANT+09:00", "OVERRIDE+09:00");
  }

  private static void assertEachRowWasCopied(OldDatabase database) {
    Map.of(
            "counter",
            "",
            "hold",
            " WHERE closed_at = " + Long.MAX_VALUE,
            "ledger",
            " WHERE kind = 'H' OR position = 0")
        .forEach(
            (table, copies) ->
                assertThat(database.count("headroom_" + table + copies))
                    .isPositive()
                    .isEqualTo(database.count("headroom_v1_" + table)));
    assertThat(database.count("headroom_ledger WHERE body LIKE '%damaged%'")).isZero();
  }

  /** Lets that many statements of the schema files through, or all once the version is written. */
  private static DataSource cutAfter(int statements, String url) {
    AtomicInteger left = new AtomicInteger(statements);
    AtomicBoolean installed = new AtomicBoolean();
    return ProxyDataSourceBuilder.create(new DriverManagerDataSource(url))
        .beforeQuery(
            (execution, queries) -> {
              String sql = queries.get(0).getQuery();
              if (!installed.get() && sql.contains("headroom_") && !sql.startsWith("SELECT")) {
                if (left.getAndDecrement() <= 0) {
                  throw new IllegalStateException(CUT);
                }
                installed.set(sql.matches("(?s).*INTO headroom_schema.*\\(3\\).*"));
              }
            })
        .build();
  }

  private static Connection closedAtSecondCommit(Connection real) {
    AtomicInteger commits = new AtomicInteger();
    return (Connection)
        Proxy.newProxyInstance(
            MigrationTest.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("commit") && commits.incrementAndGet() == 2) {
                real.close();
              }
              try {
                return method.invoke(real, arguments);
              } catch (java.lang.reflect.InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
