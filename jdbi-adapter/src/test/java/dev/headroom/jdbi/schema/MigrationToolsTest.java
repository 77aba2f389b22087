package dev.headroom.jdbi.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.math.BigDecimal;
import java.time.Duration;
import liquibase.command.CommandScope;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The shipped schema files, run by users' tools on a database that already has their tables. */
class MigrationToolsTest {
  @ParameterizedTest
  @EnumSource
  void flywayInstallsTheSchema(DatabaseKind kind) {
    String url = shopDatabase(kind);
    // A history table of its own keeps Headroom's V1 apart from the application's.
    Flyway flyway =
        Flyway.configure()
            .dataSource(url, null, null)
            .locations("classpath:" + kind.schemaLocation())
            .table("headroom_flyway_history")
            .baselineOnMigrate(true)
            .baselineVersion("0")
            .load();

    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);

    assertHeadroomWorksOn(url);
  }

  @ParameterizedTest
  @EnumSource
  void liquibaseInstallsTheSchema(DatabaseKind kind) throws Exception {
    String url = shopDatabase(kind);
    // Liquibase would otherwise report the run to its makers.
    System.setProperty("liquibase.analytics.enabled", "false");

    new CommandScope("update")
        .addArgumentValue("url", url)
        .addArgumentValue("changelogFile", "dev/headroom/jdbi/schema/changelog.yaml")
        .addArgumentValue("showSummary", "OFF")
        .execute();

    assertHeadroomWorksOn(url);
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
