package dev.headroom.jdbi.format;

import static dev.headroom.jdbi.DatabaseKind.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.SchemaException;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * The upgrade of format 2, seen in the tables. {@link SecondFormatTest} sees it through the API.
 */
class SecondFormatUpgradeTest {
  private static final String CUT = "The node died";
  private static final String LEDGER =
      "SELECT body FROM headroom_ledger WHERE kind <> 'S' ORDER BY tenant, kind, subject, position, written_at, body";

  /** Each node dies one statement later than the one before, until one gets through. */
  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void anUpgradeThatIsCutAtEveryStatementEndsWhole(DatabaseKind kind) {
    OldDatabase database = new OldDatabase(kind, kind.newDatabase());
    database.run("V2");
    database.insertRowsOfFormat2();
    List<String> ledger = database.column(LEDGER);
    long movements = database.count("headroom_movement");

    int cuts = 0;
    while (diesAfter(cuts, database)) {
      cuts++;
      if (database.column("SELECT version FROM headroom_schema").contains("2")) {
        assertThatThrownBy(() -> JdbiHeadroom.builder(cutAfter(0, database.url())).build())
            .isInstanceOf(SchemaException.class)
            .hasMessageContainingAll("0.2.0", "V3__headroom.sql");
      }
      // A view that names a missing column would stop a dump.
      for (String view : List.of("stock", "limit", "request", "open_hold", "movement")) {
        database.execute("SELECT * FROM headroom_" + view + " LIMIT 1");
      }
    }

    assertThat(cuts).isGreaterThan(12);
    assertThat(database.column("SELECT version FROM headroom_schema")).containsExactly("3");
    assertThat(database.column(LEDGER)).isEqualTo(ledger);
    assertThat(database.count("headroom_ledger WHERE kind = 'S'"))
        .as("pages of debts")
        .isEqualTo(2);
    assertThat(database.count("headroom_movement")).isPositive().isEqualTo(movements);
    assertThatThrownBy(() -> database.column("SELECT attempt FROM headroom_ledger"))
        .as("0.2.0 names this column in every write")
        .hasMessageContaining("attempt");
    assertThatThrownBy(() -> database.column("SELECT limit_at FROM headroom_counter"))
        .as("and this one in every read of a counter")
        .hasMessageContaining("limit_at");
  }

  @ParameterizedTest
  @ValueSource(strings = {"V1", "V2"})
  void onPostgreSqlNoNewTablesHideThoseOfALaterSchemaInThePath(String version) {
    OldDatabase database = new OldDatabase(POSTGRES, POSTGRES.newDatabase());
    database.run(version);
    String home = database.column("SELECT current_schema()").get(0);
    String first = "first_" + Long.toHexString(System.nanoTime());
    database.execute("CREATE SCHEMA " + first);
    OldDatabase shadowed =
        new OldDatabase(POSTGRES, database.url() + "&currentSchema=" + first + "," + home);

    assertThatThrownBy(() -> JdbiHeadroom.builder(shadowed.url()).installSchema().build())
        .isInstanceOf(SchemaException.class)
        .hasMessageContainingAll(home, "search_path");
    assertThatThrownBy(() -> shadowed.run("V3")).hasMessageContaining("Put that schema first");

    assertThat(database.count("pg_tables WHERE schemaname = '" + first + "'")).isZero();
    assertThat(database.count("headroom_counter")).isZero();
    database.execute("DROP SCHEMA " + first);
  }

  private static boolean diesAfter(int statements, OldDatabase database) {
    JdbiHeadroom.Builder node = JdbiHeadroom.builder(cutAfter(statements, database.url()));
    Throwable death = catchThrowable(() -> node.installSchema().sweeper(false).build().close());
    if (death != null) {
      assertThat(death).hasStackTraceContaining(CUT);
    }
    return death != null;
  }

  /** Lets that many statements through that change the schema or its version. */
  private static DataSource cutAfter(int statements, String url) {
    AtomicInteger left = new AtomicInteger(statements);
    return ProxyDataSourceBuilder.create(new DriverManagerDataSource(url))
        .beforeQuery(
            (execution, queries) -> {
              String sql = queries.get(0).getQuery();
              if (sql.matches("(?s)(?!SELECT|SET|PREPARE).*headroom_.*")
                  && left.getAndDecrement() <= 0) {
                throw new IllegalStateException(CUT);
              }
            })
        .build();
  }
}
