package dev.headroom.jdbi.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.SchemaException;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Duration;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Databases that their owners have set up in ways that Headroom must notice at start-up. */
class PostgreSqlSetUpsTest {
  private static final Stock WAREHOUSE = Stock.named("창고");

  private final String url = DatabaseKind.POSTGRES.newDatabase();
  private final Handle sql = Jdbi.open(url);
  private final String name = "set_up_" + Long.toHexString(System.nanoTime());

  @AfterEach
  void close() {
    sql.close();
  }

  @Test
  void anotherEncodingIsRefusedBeforeAnyDdl() {
    sql.execute("CREATE DATABASE " + name + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
    String latin1 = url.replaceFirst("/\\w+\\?", "/" + name + "?");
    try {
      assertThatThrownBy(() -> JdbiHeadroom.builder(latin1).installSchema().build())
          .isInstanceOf(SchemaException.class)
          .hasMessageContainingAll("LATIN1", "UTF8");
      try (Handle inside = Jdbi.open(latin1)) {
        assertThat(inside.select("SELECT 1 FROM pg_class WHERE relname ~ 'headroom'").mapToMap())
            .isEmpty();
      }

      Flyway flyway =
          Flyway.configure()
              .dataSource(latin1, null, null)
              .locations(DatabaseKind.POSTGRES.schemaLocation())
              .load();
      assertThatThrownBy(flyway::migrate).hasMessageContaining("encoding is UTF8");
    } finally {
      sql.execute("DROP DATABASE " + name + " WITH (FORCE)");
    }
  }

  @Test
  void anAccountWithoutExecuteIsToldTheGrant() {
    sql.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC");
    JdbiHeadroom.builder(url).installSchema().build().close();
    sql.execute("CREATE USER " + name + " PASSWORD 'secret'");
    sql.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO " + name);
    String asApp =
        url.replaceFirst("user=\\w+&password=[^&]+", "user=" + name + "&password=secret");
    String grant = "GRANT EXECUTE ON FUNCTION headroom_text TO " + name;
    try {
      assertThatThrownBy(() -> JdbiHeadroom.builder(asApp).build())
          .isInstanceOf(SchemaException.class)
          .hasMessageEndingWith(grant);

      sql.execute(grant);

      try (JdbiHeadroom headroom = JdbiHeadroom.builder(asApp).build()) {
        headroom.restock("입고", WAREHOUSE.counter("신발").line(5)).orThrow();
        headroom.reserve("주문", Duration.ofHours(1), WAREHOUSE.counter("신발").line(2)).orThrow();
        headroom.confirm("주문").orThrow();
        assertThat(headroom.maintenance().reconcile().isClean()).isTrue();
      }
    } finally {
      sql.execute("DROP OWNED BY " + name);
      sql.execute("DROP USER " + name);
    }
  }

  /** The server compiles a query whose estimate passes jit_above_cost, which takes a long time. */
  @Test
  void aScanOfTwentyThousandItemsIsNotWorthCompiling() {
    try (JdbiHeadroom headroom = JdbiHeadroom.builder(url).installSchema().build()) {
      headroom.restock("delivery", WAREHOUSE.counter("shoes").line(5)).orThrow();
    }
    sql.execute(
        """
        INSERT INTO headroom_counter
        SELECT (jsonb_populate_record(c, jsonb_build_object(
          'counter_key', 'key' || i, 'item_key', i, 'kind', CASE WHEN i % 2 = 0 THEN 'stock' ELSE 'limit' END))).*
        FROM headroom_counter c, generate_series(1, 40000) i""");
    sql.execute("ANALYZE");
    double threshold = sql.select("SHOW jit_above_cost").mapTo(double.class).one();

    for (String view : new String[] {"headroom_stock", "headroom_limit"}) {
      String plan =
          sql.select("EXPLAIN SELECT * FROM " + view + " WHERE available < 9")
              .mapTo(String.class)
              .first();
      assertThat(Double.parseDouble(plan.replaceFirst(".*cost=\\S+\\.\\.(\\S+) .*", "$1")))
          .as(plan)
          .isLessThan(threshold / 10);
    }
  }
}
