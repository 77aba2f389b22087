package dev.headroom.jdbi.connection;

import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.zaxxer.hikari.HikariDataSource;
import dev.headroom.Counter;
import dev.headroom.Stock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Deadlines when the builder got no clock. */
class DatabaseTimeTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Duration HOUR = Duration.ofHours(1);

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void followsADatabaseThatIsYearsBehindThisNode(DatabaseKind kind) {
    Instant then = Instant.parse("2020-03-02T10:00:00Z");

    assertThat(deadline(kind, "SET timestamp = " + then.getEpochSecond()))
        .isCloseTo(then.plus(HOUR), within(60, SECONDS));
  }

  @ParameterizedTest
  @EnumSource
  void doesNotDependOnTheSessionsZone(DatabaseKind kind) {
    String zone =
        switch (kind) {
          case MYSQL, MARIADB -> "SET time_zone = '+12:45'";
          case POSTGRES, H2 -> "SET TIME ZONE 'Pacific/Chatham'";
        };

    assertThat(deadline(kind, zone)).isCloseTo(Instant.now().plus(HOUR), within(60, SECONDS));
  }

  private static Instant deadline(DatabaseKind kind, String session) {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(kind.newDatabase());
      pool.setMaximumPoolSize(2);
      pool.setConnectionInitSql(session);
      try (JdbiHeadroom headroom = JdbiHeadroom.builder(pool).installSchema().build()) {
        headroom.restock("delivery", SHOES.line(1)).orThrow();
        return headroom.reserve("cart", HOUR, SHOES.line(1)).orThrow().expiresAt().orElseThrow();
      }
    }
  }
}
