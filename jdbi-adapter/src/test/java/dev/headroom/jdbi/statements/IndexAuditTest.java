package dev.headroom.jdbi.statements;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.spi.StoreTransaction;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** On large tables, no statement may read many more rows than it names, returns or changes. */
class IndexAuditTest {
  private static final int LEDGER_ROWS = 100_000;
  private static final int ITEMS = 25_000;
  private static final int OPEN_HOLDS = 25_000;
  private static final int DUE_HOLDS = 5_000;
  private static final int IN_FLIGHT = 15_000;

  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration RETENTION = Duration.ofDays(30);
  private static final Stock WAREHOUSE = Stock.named("warehouse");
  private static final Counter HOT = WAREHOUSE.counter("hot");
  private static final Limit DAILY = Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(100);

  private static final MutableClock clock = new MutableClock(Instant.parse("2020-03-02T10:00:00Z"));
  private static final HikariDataSource pool = new HikariDataSource();
  private static Jdbi jdbi;

  private final RowsExamined examined = new RowsExamined();

  @BeforeAll
  static void fill() {
    pool.setJdbcUrl(DatabaseKind.MYSQL.newDatabase());
    pool.setConnectionInitSql("SET optimizer_switch = 'index_condition_pushdown=off'");
    jdbi = Jdbi.create(pool);
    try (JdbiHeadroom headroom = configure(JdbiHeadroom.builder(pool)).installSchema().build()) {
      // What retention will delete.
      inBulk(1_200, i -> headroom.async().deduct("old-" + i, DAILY.counter("u" + i).line(1)));
      clock.advance(RETENTION.multipliedBy(2));

      headroom.importStock("import", lines(0, ITEMS, 10), item -> {}, done -> {});
      headroom.restock("delivery", HOT.line(LEDGER_ROWS)).orThrow();
      headroom.tenant("acme").restock("delivery", HOT.line(1)).orThrow();
      inBulk(DUE_HOLDS, i -> hold(headroom, "due-" + i, HOUR.minusMillis(i), HOT));
      inBulk(
          OPEN_HOLDS,
          i -> hold(headroom, "open-" + i, RETENTION.plusMillis(i), i % 2 == 0 ? HOT : item(i)));
      inBulk(
          LEDGER_ROWS - DUE_HOLDS - OPEN_HOLDS,
          i -> headroom.async().deduct("sale-" + (1_000_000 + i), HOT.line(1)));
    }
    execute("ANALYZE TABLE headroom_counter, headroom_ledger, headroom_hold");
  }

  @AfterAll
  static void closePool() {
    pool.close();
  }

  @Test
  void everyStatementOfTheStoreUsesAnIndex() {
    try (JdbiHeadroom headroom = audited()) {
      read(headroom);
      write(headroom, "own", 0);
      headroom.inTransaction(
          (connection, joined) -> {
            read(joined);
            write(joined, "joined", 100);
            return null;
          });
      writeInBulk(headroom);
      clock.advance(HOUR);
      expire(headroom);
      assertThat(headroom.maintenance().purge()).isGreaterThan(3_000);
      assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
      assertThat(headroom.forget(item(1))).isPositive();
    }

    assertThat(examined.runs()).filteredOn(RowsExamined.Run::readsTooMuch).isEmpty();
    assertThat(examined.storeMethods())
        .as("a new method of the store needs a call in this test")
        .containsAll(
            Arrays.stream(StoreTransaction.class.getMethods())
                .map(Method::getName)
                .filter(name -> !Set.of("commit", "close", "runWriters").contains(name))
                .toList());
  }

  @Test
  void theAuditNoticesADroppedIndex() {
    // To the optimizer this is a drop, and it is quick to undo.
    execute("ALTER TABLE headroom_counter ALTER INDEX headroom_counter_due INVISIBLE");
    try (JdbiHeadroom headroom = audited()) {
      headroom.maintenance().sweep();
    } finally {
      execute("ALTER TABLE headroom_counter ALTER INDEX headroom_counter_due VISIBLE");
    }

    assertThat(examined.runs())
        .filteredOn(RowsExamined.Run::readsTooMuch)
        .anyMatch(run -> run.sql().contains("FROM headroom_counter WHERE next_due"));
  }

  private static void read(Headroom headroom) {
    List<Counter> many = lines(0, 5_000, 0).stream().map(Line::counter).toList();
    assertThat(headroom.balance(HOT).available()).isPositive();
    assertThat(headroom.check(HOT.line(1))).isEmpty();
    assertThat(headroom.level(item(1)).held()).isEqualTo("1");
    assertThat(headroom.balances(many)).hasSameSizeAs(many);
    assertThat(headroom.levels(many)).hasSameSizeAs(many);
    assertThat(headroom.request("sale-1050000")).isPresent();
    long cursor = headroom.history(HOT, 0, 10_000).get(9_999).cursor();
    assertThat(headroom.history(HOT, cursor, 10)).hasSize(10);
    assertThat(headroom.level(item(3), clock.instant().minusMillis(1)).onHand()).isZero();
    assertThat(headroom.recentHistory(HOT, 0, 10)).hasSize(10);
    assertThat(headroom.recentHistory(HOT, cursor, 10)).hasSize(10);
    assertThat(headroom.openHolds(HOT, "", 10)).hasSize(10);
    assertThat(headroom.rejections(HOT, "", 10)).isEmpty();
    assertThat(headroom.list(WAREHOUSE, "sku-2", 10)).hasSize(10);
    assertThat(headroom.changes("", 10)).hasSize(10);
  }

  private static void write(Headroom headroom, String run, int firstItem) {
    Counter item = item(firstItem + 2);
    List<Line> cart = List.of(HOT.line(2), item.line(1), DAILY.counter(run).line(3));
    headroom.deduct(run + "-first", HOT.line(1)).orThrow();
    headroom.deduct(run + "-second", HOT.line(1)).orThrow();
    headroom.deduct(run + "-cart", cart).orThrow();
    assertThat(headroom.deduct(run + "-cart", cart).replayed()).isTrue();
    assertThat(headroom.deduct(run + "-short", item(1).line(99)).isApplied()).isFalse();
    assertThat(headroom.confirm(run + "-unknown").isApplied()).isFalse();
    headroom.refund(run + "-refund", run + "-cart", item.line(1)).orThrow();
    headroom.cancel(run + "-cart").orThrow();
    headroom.setLimit(run + "-limit", DAILY.counter(run), 50).orThrow();
    headroom.recount(run + "-count", headroom.level(item).counted(20)).orThrow();
    for (String hold : List.of("-kept", "-changed", "-released")) {
      headroom.reserve(run + hold, HOUR, cart).orThrow();
    }
    headroom.confirm(run + "-kept").orThrow();
    headroom.adjust(run + "-change", run + "-changed", item.line(2)).orThrow();
    headroom.extend(run + "-changed", RETENTION).orThrow();
    headroom.settle(run + "-changed", item.line(3)).orThrow();
    headroom.release(run + "-released").orThrow();

    Counter withLots = item(firstItem + 4);
    headroom.restock(run + "-lot", withLots.lot("B17").line(5)).orThrow();
    StockLevel counting = headroom.level(withLots);
    headroom.deduct(run + "-since", withLots.line(6)).orThrow();
    headroom.recount(run + "-late", counting.counted(12)).orThrow();
  }

  /** The optimizer gives up on an index when a list grows too long. */
  private static void writeInBulk(Headroom headroom) {
    headroom.reserve("wide", HOUR, lines(10_000, 15_000, 1)).orThrow();
    headroom.release("wide").orThrow();
    assertThat(headroom.deduct("wide-short", lines(10_000, 15_000, 99)).isApplied()).isFalse();
    inBulk(2_000, i -> headroom.async().confirm("open-" + (20_000 + i)));
  }

  /** Takes due holds back in both ways, each of which must stop at its chunk. */
  private static void expire(Headroom headroom) {
    assertThat(headroom.maintenance().sweep()).isEqualTo(500);
    assertThat(headroom.maintenance().sweep()).isEqualTo(500);
    assertThat(headroom.deduct("too-much", HOT.line(LEDGER_ROWS)).isApplied()).isFalse();
    assertThat(headroom.maintenance().sweep()).isZero();
  }

  private JdbiHeadroom audited() {
    return configure(JdbiHeadroom.builder(examined.watch(pool))).build();
  }

  private static JdbiHeadroom.Builder configure(JdbiHeadroom.Builder builder) {
    return builder.clock(clock).sweeper(false).retention(RETENTION).timeout(Duration.ofMinutes(5));
  }

  private static CompletableFuture<Outcome> hold(
      Headroom headroom, String id, Duration ttl, Counter counter) {
    return headroom.async().reserve(id, ttl, counter.line(1));
  }

  private static void inBulk(int calls, IntFunction<CompletableFuture<Outcome>> call) {
    for (int from = 0; from < calls; from += IN_FLIGHT) {
      IntStream.range(from, Math.min(calls, from + IN_FLIGHT))
          .mapToObj(call)
          .toList()
          .forEach(answer -> answer.join().orThrow());
    }
  }

  private static List<Line> lines(int from, int to, long amount) {
    return IntStream.range(from, to).mapToObj(i -> item(i).line(amount)).toList();
  }

  private static Counter item(int number) {
    return WAREHOUSE.counter("sku-" + number);
  }

  private static void execute(String sql) {
    jdbi.useHandle(handle -> handle.execute(sql));
  }
}
