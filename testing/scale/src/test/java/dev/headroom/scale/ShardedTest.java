package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.HeadroomListener.RetryCause;
import dev.headroom.NotAppliedException;
import dev.headroom.Outcome;
import dev.headroom.Reconciliation;
import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.JdbiHeadroom;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What is particular to shards. {@link ShardedContractTest} covers each operation. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShardedTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final String REQUESTS = "headroom_ledger WHERE kind = 'R'";
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** They differ in case and script, since the merge must order them as the servers do. */
  private static final List<String> TENANTS =
      List.of("a", "A", "b", "B", "Z", "_", "a b", "aB", "Ab", "서울", "x'; --", "0");

  private final Shards shards = new Shards();
  private final MutableClock clock = new MutableClock(Instant.parse("2100-01-01T00:00:00Z"));
  private Retries retries;
  private JdbiHeadroom headroom;

  @BeforeEach
  void start() {
    shards.empty();
    retries = new Retries();
    headroom =
        shards.start(
            settings ->
                settings
                    .clock(clock)
                    .listener(retries)
                    .timeout(Duration.ofSeconds(20))
                    .sweeper(false)
                    .sweepChunk(5)
                    .retention(Duration.ofDays(30)));
    TENANTS.forEach(
        tenant -> headroom.tenant(tenant).restock("delivery", SHOES.line(10)).orThrow());
  }

  @AfterEach
  void stop() {
    headroom.close();
  }

  @AfterAll
  void stopServers() {
    shards.close();
  }

  @Test
  void eachTenantsRowsAreOnOneShardOnly() {
    for (String tenant : TENANTS) {
      headroom.tenant(tenant).reserve("own", MINUTE, SHOES.line(1)).orThrow();
      shards.joined(
          headroom.tenant(tenant), h -> h.reserve("joined", MINUTE, SHOES.line(1)).orThrow());
    }

    List<String> first = tenantsIn(0, "headroom_counter");
    List<String> second = tenantsIn(1, "headroom_counter");
    assertThat(first).isNotEmpty().doesNotContainAnyElementsOf(second);
    assertThat(second).isNotEmpty().hasSize(TENANTS.size() - first.size());
    for (String table : Sql.TABLES) {
      assertThat(tenantsIn(0, table)).as(table).isEqualTo(first);
      assertThat(tenantsIn(1, table)).as(table).isEqualTo(second);
    }
  }

  @Test
  void withoutAClockDeadlinesFollowTheShardsTime() {
    try (JdbiHeadroom node = shards.start(settings -> settings.sweeper(false))) {
      assertThat(
              node.tenant("a")
                  .reserve("cart", MINUTE, SHOES.line(1))
                  .orThrow()
                  .expiresAt()
                  .orElseThrow())
          .isBetween(Instant.now(), Instant.now().plus(MINUTE));
    }
  }

  @Test
  void everyTenantSellsExactlyItsStock() {
    AtomicInteger sold = new AtomicInteger();
    try (JdbiHeadroom other = shards.start(settings -> settings.timeout(MINUTE))) {
      Crowd.run(
          16,
          caller -> {
            for (String tenant : TENANTS) {
              JdbiHeadroom node = (caller % 2 == 0 ? headroom : other).tenant(tenant);
              String id = "order-" + caller;
              Outcome outcome =
                  caller < 4
                      ? shards.joined(node, h -> h.deduct(id, SHOES.line(1)))
                      : node.deduct(id, SHOES.line(1));
              sold.addAndGet(outcome.isApplied() ? 1 : 0);
            }
          });
    }

    assertThat(sold).hasValue(10 * TENANTS.size());
    TENANTS.forEach(t -> assertThat(headroom.tenant(t).balance(SHOES).used()).isEqualTo("10"));
  }

  @Test
  void theSweeperCoversEveryShard() {
    for (String tenant : TENANTS) {
      for (String id : List.of("one", "two", "three")) {
        headroom.tenant(tenant).reserve(id, MINUTE, SHOES.line(1)).orThrow();
      }
    }
    clock.advance(MINUTE);

    int holds = 3 * TENANTS.size();
    int expired =
        IntStream.rangeClosed(0, holds / 5).map(i -> headroom.maintenance().sweep()).sum();

    assertThat(expired).isEqualTo(holds);
    assertThat(tenantsIn(0, "headroom_hold")).isEmpty();
    assertThat(tenantsIn(1, "headroom_hold")).isEmpty();
  }

  @Test
  void retentionCoversEveryShard() {
    clock.advance(Duration.ofDays(31));

    assertThat(headroom.maintenance().purge()).isGreaterThanOrEqualTo(TENANTS.size());

    assertThat(tenantsIn(0, REQUESTS)).isEmpty();
    assertThat(tenantsIn(1, REQUESTS)).isEmpty();
    assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
  }

  @Test
  void reconciliationCoversEveryShard() {
    assertThat(headroom.maintenance().reconcile())
        .isEqualTo(new Reconciliation(TENANTS.size(), 0, List.of()));
    for (int shard = 0; shard < 2; shard++) {
      shards.direct(shard).useHandle(h -> h.execute("UPDATE headroom_counter SET used_amount = 1"));
    }

    assertThat(headroom.maintenance().reconcile().drifts())
        .extracting(drift -> drift.tenant().orElseThrow())
        .containsExactlyInAnyOrderElementsOf(TENANTS);
  }

  @Test
  void theStockViewIsRoutedToo() {
    headroom.tenant("a").deduct("order", SHOES.line(3)).orThrow();
    String query = "SELECT available FROM headroom_stock WHERE tenant = ?";

    assertThat(Sql.list(shards.routed, Integer.class, query, "a")).containsExactly(7);
    assertThat(Sql.list(shards.routed, Integer.class, query, "b")).containsExactly(10);
  }

  @Test
  void aLockedCounterIsWaitedForWithoutHoldingUpAnother() throws Exception {
    JdbiHeadroom tenant = headroom.tenant("a");
    Counter hats = Stock.named("warehouse").counter("hats");
    try (Connection slow = shards.dataSource.getConnection()) {
      slow.setAutoCommit(false);
      tenant.in(slow).deduct("slow", SHOES.line(1)).orThrow();

      CompletableFuture<Outcome> blocked = tenant.async().deduct("blocked", SHOES.line(1));
      await().atMost(MINUTE).until(() -> retries.of(RetryCause.LOCK_WAIT) > 0 || blocked.isDone());
      tenant.restock("hats", hats.line(1)).orThrow();
      assertThat(blocked).isNotDone();

      slow.commit();
      assertThat(blocked.join().isApplied()).isTrue();
    }
    assertThat(tenant.balance(SHOES).used()).isEqualTo("2");
  }

  @Test
  void withOneShardDownTheOthersTenantsWork() {
    // More tenants than Headroom runs transactions at once.
    List<String> names = IntStream.range(0, 80).mapToObj(i -> "shop-" + i).toList();
    names.forEach(name -> headroom.tenant(name).restock("delivery", SHOES.line(5)).orThrow());
    List<String> alive = tenantsIn(0, "headroom_counter").stream().filter(names::contains).toList();
    List<String> down = names.stream().filter(name -> !alive.contains(name)).toList();

    shards.servers.get(1).kill();
    try {
      List<CompletableFuture<Outcome>> stuck =
          down.stream()
              .map(t -> headroom.tenant(t).async().deduct("order", SHOES.line(1)))
              .toList();
      await().atMost(MINUTE).until(() -> retries.of(RetryCause.CONNECTION) >= 16);
      for (String name : alive) {
        JdbiHeadroom tenant = headroom.tenant(name);
        tenant.reserve("order", MINUTE, SHOES.line(1)).orThrow();
        shards.joined(tenant, h -> h.confirm("order").orThrow());
        assertThat(tenant.balance(SHOES).available()).isEqualTo("4");
      }
      assertThat(stuck)
          .as("calls that were still waiting meanwhile")
          .noneMatch(CompletableFuture::isDone);
      stuck.forEach(
          call -> assertThatThrownBy(call::join).hasCauseInstanceOf(NotAppliedException.class));
      assertThatThrownBy(headroom.maintenance()::reconcile).isInstanceOf(NotAppliedException.class);
    } finally {
      shards.servers.get(1).restart();
    }

    for (String name : down) {
      assertThat(headroom.tenant(name).deduct("order", SHOES.line(1)).orThrow().replayed())
          .isFalse();
    }
  }

  /** Spring Boot puts a pool round ShardingSphere's driver. */
  @Test
  void itIsRecognisedBehindAPool() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(shards.dataSource);
      pool.setMaximumPoolSize(2);
      try (JdbiHeadroom pooled = JdbiHeadroom.builder(pool).clock(clock).sweeper(false).build()) {
        for (String name : TENANTS) {
          JdbiHeadroom tenant = pooled.tenant(name);
          tenant.reserve("order", MINUTE, SHOES.line(1)).orThrow();
          tenant.inTransaction((connection, joined) -> joined.confirm("order").orThrow());
          tenant.reserve("abandoned", MINUTE, SHOES.line(1)).orThrow();
        }
        clock.advance(MINUTE);

        assertThat(pooled.maintenance().sweep()).isEqualTo(TENANTS.size());
        TENANTS.forEach(t -> assertThat(headroom.tenant(t).balance(SHOES).used()).isEqualTo("1"));
      }
    }
  }

  @Test
  void aShardWithoutTheSchemaStopsTheStart() throws Exception {
    String installed = shards.servers.get(0).url();
    String empty = shards.servers.get(1).newDatabase();

    assertStartFails(Shards.configuration(installed, empty), "install Headroom's schema on each");
    assertStartFails(Shards.configuration(empty, installed), "install Headroom's schema on each");
  }

  @Test
  void aShardAtAnotherIsolationLevelStopsTheStart() throws Exception {
    String yaml = Shards.configuration(shards.servers.get(0).url(), shards.servers.get(1).url());

    assertStartFails(
        yaml.replaceFirst("_READ_COMMITTED", "_REPEATABLE_READ"), "TRANSACTION_READ_COMMITTED");
  }

  @Test
  void twoShardsOfFormat1AreMigratedOneByOne() throws Exception {
    // The dump has the default tenant, which is routed to shard 0, and another that becomes "a".
    String first = oldShard(0, "DELETE FROM %s WHERE tenant <> ''");
    String second = oldShard(1, "DELETE FROM %1$s WHERE tenant = ''; UPDATE %1$s SET tenant = 'a'");
    String yaml = Shards.configuration(first, second);
    for (String shard : List.of(first, second)) {
      assertStartFails(yaml, "on each shard directly");
      JdbiHeadroom.builder(shard).installSchema().sweeper(false).build().close();
    }

    MutableClock then = new MutableClock(Instant.parse("2026-03-02T01:00:30Z"));
    DataSource routed = Shards.open("databaseName: migrated\n" + yaml);
    try (AutoCloseable closing = (AutoCloseable) routed;
        JdbiHeadroom node = JdbiHeadroom.builder(routed).clock(then).sweeper(false).build()) {
      assertThat(node.balance(SHOES).used()).isEqualTo("40");
      assertThat(node.tenant("a").balance(SHOES).used()).isEqualTo("4");
      assertThat(node.deduct("deduct", SHOES.line(3)).replayed()).isTrue();
      node.tenant("a").confirm("held", SHOES.line(1)).orThrow();
      then.advance(Duration.ofDays(1));

      assertThat(node.maintenance().sweep()).isEqualTo(3);
      assertThat(node.balance(SHOES).used()).isEqualTo("32");
      assertThat(node.tenant("a").balance(SHOES).used()).isEqualTo("1");
      assertThat(node.maintenance().reconcile()).isEqualTo(new Reconciliation(12, 0, List.of()));
    }
  }

  private String oldShard(int shard, String forEachTable) {
    String url = shards.servers.get(shard).newDatabase();
    String dump = ClasspathSqlLocator.create().getResource("dumps/mysql-schema-1.sql");
    try (Handle handle = Jdbi.open(url)) {
      handle.createScript(dump).execute();
      Sql.TABLES.forEach(table -> handle.createScript(forEachTable.formatted(table)).execute());
    }
    return url;
  }

  private static void assertStartFails(String yaml, String advice) throws Exception {
    DataSource dataSource = Shards.open("databaseName: other\n" + yaml);
    try (AutoCloseable closing = (AutoCloseable) dataSource) {
      assertThatThrownBy(() -> JdbiHeadroom.builder(dataSource).installSchema().build())
          .isInstanceOf(SchemaException.class)
          .hasMessageContaining(advice);
    }
  }

  private List<String> tenantsIn(int shard, String table) {
    return Sql.list(
        shards.direct(shard), String.class, "SELECT DISTINCT tenant FROM " + table + " ORDER BY 1");
  }
}
