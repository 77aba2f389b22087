package dev.headroom.scale;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.format.OldDatabase;
import dev.headroom.testservers.TestServer;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each server's own dump program, when neither server has the account that installed the schema.
 */
@ParameterizedClass
@CsvSource({
  "mysql, MYSQL, mysqldump, mysql",
  "mariadb, MARIADB, mariadb-dump, mariadb",
  "postgres, POSTGRES, pg_dump, psql"
})
class BackupTest {
  @Parameter(0)
  private String server;

  @Parameter(1)
  private DatabaseKind kind;

  @Parameter(2)
  private String dumpProgram;

  @Parameter(3)
  private String client;

  @TempDir private Path folder;

  @Test
  void aNewSchemaIsRestoredWhole() throws Exception {
    try (TestServer source = TestServer.start(server)) {
      Traffic.install(Accounts.installer(new Address(source.url()), "installer"));
      Traffic.everyOperation(source.url());
      assertRestoredWhole(source.url());
    }
  }

  /** No view of the old schema may be left with its definer's rights. */
  @Test
  void anUpgradedSchemaIsRestoredWhole() throws Exception {
    try (TestServer source = TestServer.start(server)) {
      String installer = Accounts.installer(new Address(source.url()), "installer");
      new OldDatabase(kind, installer).fillInFormat2();
      Traffic.install(installer);
      assertRestoredWhole(source.url());
    }
  }

  private void assertRestoredWhole(String url) throws Exception {
    Address source = new Address(url);
    Traffic.createOrderTable(url);
    Traffic.fromTwoInstances(url);
    Map<String, List<String>> before = Contents.of(url);
    assertThat(before.get("shop_order")).hasSize(Traffic.ORDERS);
    assertThat(before)
        .containsKey("headroom_stock")
        .allSatisfy((name, rows) -> assertThat(rows).as(name).isNotEmpty());
    Accounts.drop(source, "installer");

    File dump = folder.resolve("dump.sql").toFile();
    String option = source.isPostgres() ? "--format=plain" : "--single-transaction";
    run(command(dumpProgram, source, option).redirectOutput(dump));

    try (TestServer other = TestServer.start(server)) {
      Address target = new Address(other.url());
      option = target.isPostgres() ? "--set=ON_ERROR_STOP=on" : "--batch";
      run(
          command(client, target, option)
              .redirectInput(dump)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD));

      assertThat(Contents.of(other.url())).isEqualTo(before);
      try (JdbiHeadroom restored = JdbiHeadroom.builder(other.url()).build()) {
        JdbiHeadroom shop = restored.tenant(Traffic.TENANT);
        assertThat(shop.deduct("repeated-0", Traffic.SHOES.line(1)).replayed()).isTrue();
        shop.confirm("hold-0-1").orThrow();
        assertThat(restored.maintenance().reconcile().drifts()).isEmpty();
      }
    }
  }

  private static ProcessBuilder command(String program, Address at, String option) {
    List<String> words = new ArrayList<>(List.of(TestServer.program(program).toString()));
    if (at.isPostgres()) {
      words.addAll(List.of(option, at.conninfo()));
    } else {
      words.addAll(
          List.of(
              "--no-defaults",
              option,
              "--host=" + at.host(),
              "--port=" + at.port(),
              "--user=" + at.user(),
              "--password=" + at.password(),
              at.database()));
    }
    return new ProcessBuilder(words);
  }

  private void run(ProcessBuilder command) throws Exception {
    Path errors = folder.resolve("errors");
    int status = command.redirectError(errors.toFile()).start().waitFor();
    assertThat(status).as(Files.readString(errors)).isZero();
  }
}
