package dev.headroom.jdbi.properties;

import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.headroom.Headroom;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.model.stock.StockProperties;
import dev.headroom.model.stock.Story;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Group;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.jdbi.v3.core.Handle;

/** The model of stock against each database, and the view against the API. */
@SuppressWarnings("ClassCanBeStatic") // A jqwik group must be an inner class.
class SqlStockTest {
  @Group
  class H2 extends OnDatabase {
    H2() {
      super(DatabaseKind.H2);
    }
  }

  @Group
  class MySql extends OnDatabase {
    MySql() {
      super(DatabaseKind.MYSQL);
    }
  }

  @Group
  class MariaDb extends OnDatabase {
    MariaDb() {
      super(DatabaseKind.MARIADB);
    }
  }

  @Group
  class PostgreSql extends OnDatabase {
    PostgreSql() {
      super(DatabaseKind.POSTGRES);
    }
  }

  abstract static class OnDatabase extends StockProperties<JdbiHeadroom> {
    private final DatabaseKind kind;
    private SqlFixture fixture;

    OnDatabase(DatabaseKind kind) {
      this.kind = kind;
    }

    @BeforeProperty
    void createDatabase() {
      fixture = kind.newFixture();
    }

    @AfterProperty
    void closeDatabase() {
      fixture.close();
    }

    @Override
    protected SqlFixture fixture() {
      return fixture;
    }

    @Override
    public int tries() {
      return 5;
    }

    /**
     * The view goes by the server's clock, so the story ends at about the present. Before that, the
     * view meets holds and lots that are due and not swept.
     */
    @Property
    void theViewEqualsTheLevelAtItsMoment(@ForAll("stories") Story story) {
      Instant start = Instant.now().truncatedTo(SECONDS).minus(story.minutes() + 1, MINUTES);
      try (Handle sql = fixture.jdbi().open();
          JdbiHeadroom present = fixture.start(settings -> settings.sweeper(false))) {
        afterEachStep(
            story,
            start,
            judge ->
                rows(sql).forEach(row -> judge.accept(List.of(row.in(present)), List.of(row))));
      }
    }

    private static List<Row> rows(Handle sql) {
      return sql.select("SELECT * FROM headroom_stock WHERE tenant = ''")
          .map(
              (row, context) ->
                  new Row(
                      row.getString("stock_name"),
                      row.getString("item_key"),
                      row.getObject("as_of", LocalDateTime.class).toInstant(UTC),
                      plain(
                          row.getBigDecimal("available"),
                          row.getBigDecimal("held"),
                          row.getBigDecimal("on_hand"))))
          .list();
    }
  }

  private record Row(String stock, String key, Instant asOf, List<Integer> availableHeldOnHand) {
    Row in(Headroom headroom) {
      StockLevel level = headroom.level(Stock.named(stock).counter(key), asOf);
      return new Row(
          stock, key, asOf, plain(level.balance().available(), level.held(), level.onHand()));
    }
  }

  private static List<Integer> plain(BigDecimal... amounts) {
    return Stream.of(amounts).map(BigDecimal::intValueExact).toList();
  }
}
