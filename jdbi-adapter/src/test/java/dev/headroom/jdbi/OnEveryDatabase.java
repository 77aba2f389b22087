package dev.headroom.jdbi;

import dev.headroom.Counter;
import dev.headroom.Stock;
import dev.headroom.contract.MutableClock;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a subclass's tests on each supported database, with Headroom's tables empty. */
@ParameterizedClass
@EnumSource(DatabaseKind.class)
public abstract class OnEveryDatabase {
  protected static final Stock WAREHOUSE = Stock.named("warehouse");
  protected static final Counter SHOES = WAREHOUSE.counter("shoes");
  protected static final Duration MINUTE = Duration.ofMinutes(1);
  protected static final Duration DAY = Duration.ofDays(1);

  protected static SqlFixture fixture;

  protected final MutableClock clock = new MutableClock(Instant.parse("2020-03-02T10:00:00Z"));

  @Parameter protected DatabaseKind kind;

  @BeforeParameterizedClassInvocation
  static void createDatabase(DatabaseKind kind) {
    fixture = kind.newFixture();
  }

  @AfterParameterizedClassInvocation
  static void closeDatabase() {
    fixture.close();
  }

  @BeforeEach
  void emptyTables() {
    fixture.empty();
  }

  /** Returns a builder with the test's clock and no sweeper. */
  protected JdbiHeadroom.Builder builder(DataSource dataSource) {
    return JdbiHeadroom.builder(dataSource).clock(clock).sweeper(false).timeout(MINUTE);
  }

  protected JdbiHeadroom.Builder builder() {
    return builder(fixture.dataSource());
  }

  protected static int execute(String sql, Object... arguments) {
    return fixture.jdbi().withHandle(handle -> handle.execute(sql, arguments));
  }

  protected static long requestsInTheLedger() {
    return rowsIn("headroom_ledger WHERE kind = 'R'");
  }

  protected static long rowsIn(String table) {
    return fixture
        .jdbi()
        .withHandle(h -> h.select("SELECT COUNT(*) FROM " + table).mapTo(long.class).one());
  }
}
