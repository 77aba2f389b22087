package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.headroom.NotAppliedException;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.OldDatabase;
import dev.headroom.testservers.TestServer;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The rights that the manual lists are enough. */
@ParameterizedClass
@CsvSource({"mysql, MYSQL", "mariadb, MARIADB", "postgres, POSTGRES"})
class RightsTest {
  @Parameter(0)
  private String name;

  @Parameter(1)
  private DatabaseKind kind;

  private TestServer server;
  private String installer;

  @BeforeEach
  void start() {
    server = TestServer.start(name);
    installer = Accounts.installer(new Address(server.url()), "installer");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void toInstallAndRunEveryOperation() {
    Traffic.install(installer);
    String app = Accounts.app(new Address(server.url()));

    assertThatThrownBy(() -> Traffic.createOrderTable(app)).hasMessageContaining("denied");
    Traffic.everyOperation(app);
    assertServes(app);
  }

  @Test
  void toUpgradeFormat2WhoseGrantsStay() {
    new OldDatabase(kind, installer).fillInFormat2();
    String app = Accounts.app(new Address(server.url()));

    Traffic.install(installer);

    assertServes(app);
  }

  @Test
  void toUpgradeWhatADroppedAccountInstalled() {
    Address admin = new Address(server.url());
    new OldDatabase(kind, installer).fillInFormat2();
    String successor = Accounts.installer(admin, "successor");
    if (admin.isPostgres()) {
      Sql.run(admin.url(), "REASSIGN OWNED BY installer TO successor");
    }
    Accounts.drop(admin, "installer");

    Traffic.install(successor);

    assertThat(Contents.of(successor).get("headroom_stock")).isNotEmpty();
  }

  @Test
  void toUpgradeWhatRootInstalled() {
    assumeFalse(kind == DatabaseKind.POSTGRES, "There the installer must own the tables");
    new OldDatabase(kind, server.url()).fillInFormat2();

    Traffic.install(installer);

    assertThat(Contents.of(installer).get("headroom_stock")).isNotEmpty();
  }

  @Test
  void toUpgradeFormat1() {
    new OldDatabase(kind, installer).fillInFormat1();

    Traffic.install(installer);
    Sql.run(
        installer,
        "DROP TABLE headroom_v1_counter, headroom_v1_hold, headroom_v1_ledger, headroom_v1_progress");

    assertServes(Accounts.app(new Address(server.url())));
  }

  @Test
  void forgettingFailsIfItCanReadTheTablesOfFormat1AndMayNotErase() {
    new OldDatabase(kind, installer).fillInFormat1();
    Traffic.install(installer);
    String app = Accounts.app(new Address(server.url()));
    for (String table : List.of("counter", "hold", "ledger")) {
      Sql.run(server.url(), "GRANT SELECT ON headroom_v1_" + table + " TO app");
    }

    try (JdbiHeadroom headroom = JdbiHeadroom.builder(app).sweeper(false).build()) {
      assertThatThrownBy(() -> headroom.forget(Traffic.SHOES))
          .isInstanceOf(NotAppliedException.class)
          .hasMessageContainingAll("headroom_v1", "denied");
    }
  }

  private void assertServes(String app) {
    Traffic.createOrderTable(server.url());
    Sql.run(server.url(), "GRANT SELECT, INSERT ON shop_order TO app");
    // An application may always ask for the schema, which takes no rights once it is there.
    Traffic.install(app);
    Traffic.fromTwoInstances(app);
    assertThat(Contents.of(app, List.of("shop_order")).get("shop_order")).hasSize(Traffic.ORDERS);
  }
}
