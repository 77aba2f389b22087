package dev.headroom.jdbi.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Reconciliation;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.OldDatabase;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import liquibase.command.CommandScope;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The shipped schema files, run by users' tools on a database that already has their tables. */
class MigrationToolsTest {
  private static final int ALL_FILES = 3;

  @ParameterizedTest
  @EnumSource
  void flywayInstallsTheSchema(DatabaseKind kind) {
    String url = shopDatabase(kind);

    assertThat(flyway(kind, url, "latest")).isEqualTo(ALL_FILES);

    assertHeadroomWorksOn(url);
  }

  @ParameterizedTest
  @EnumSource
  void flywayUpgradesFormat1(DatabaseKind kind) {
    String url = shopDatabase(kind);
    assertThat(flyway(kind, url, "1")).isOne();
    new OldDatabase(kind, url).insertRows();

    assertThat(flyway(kind, url, "latest")).isEqualTo(ALL_FILES - 1);

    assertTheOldRowsAreIn(url);
  }

  @ParameterizedTest
  @EnumSource
  void liquibaseInstallsTheSchema(DatabaseKind kind) throws Exception {
    String url = shopDatabase(kind);

    liquibase(url, ALL_FILES);

    assertHeadroomWorksOn(url);
  }

  @ParameterizedTest
  @EnumSource
  void liquibaseUpgradesFormat1(DatabaseKind kind) throws Exception {
    String url = shopDatabase(kind);
    liquibase(url, 1);
    new OldDatabase(kind, url).insertRows();

    liquibase(url, ALL_FILES - 1);

    assertTheOldRowsAreIn(url);
  }

  /** A history table of its own keeps Headroom's versions apart from the application's. */
  private static int flyway(DatabaseKind kind, String url, String target) {
    return Flyway.configure()
        .dataSource(url, null, null)
        .locations("classpath:" + kind.schemaLocation())
        .table("headroom_flyway_history")
        .baselineOnMigrate(true)
        .baselineVersion("0")
        .target(target)
        .load()
        .migrate()
        .migrationsExecuted;
  }

  private static void liquibase(String url, int changeSets) throws Exception {
    // Liquibase would otherwise report the run to its makers.
    System.setProperty("liquibase.analytics.enabled", "false");
    new CommandScope("updateCount")
        .addArgumentValue("count", changeSets)
        .addArgumentValue("url", url)
        .addArgumentValue("changelogFile", "dev/headroom/jdbi/schema/changelog.yaml")
        .addArgumentValue("showSummary", "OFF")
        .execute();
  }

  private static void assertTheOldRowsAreIn(String url) {
    Counter shoes = Stock.named("warehouse").counter("shoes");
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).sweeper(false).build()) {
      assertThat(headroom.balance(shoes).limit()).isEqualTo("80");
      assertThat(headroom.deduct("deduct", shoes.line(3)).replayed()).isTrue();
      assertThat(headroom.maintenance().reconcile())
          .isEqualTo(new Reconciliation(12, 0, List.of()));
    }
  }

  private static String shopDatabase(DatabaseKind kind) {
    String url = kind.newDatabase();
    Jdbi.create(url).useHandle(h -> h.execute("CREATE TABLE orders (id INT PRIMARY KEY)"));
    return url;
  }

  private static void assertHeadroomWorksOn(String url) {
    Counter shoes = Stock.named("warehouse").counter("shoes");
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).build()) {
      headroom.restock("delivery", shoes.line(5)).orThrow();
      headroom.reserve("order", Duration.ofHours(1), shoes.line(2)).orThrow();
    }
    BigDecimal listed =
        Jdbi.create(url)
            .withHandle(
                h ->
                    h.select("SELECT available FROM headroom_stock").mapTo(BigDecimal.class).one());
    assertThat(listed).isEqualByComparingTo("3");
  }
}
