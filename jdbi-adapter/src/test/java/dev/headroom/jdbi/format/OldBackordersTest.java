package dev.headroom.jdbi.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Lot;
import dev.headroom.Stock;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * With 0.2.0 and a floor of -20, Ann bought 2, Bob held 3 and 1 of those was captured, Cy bought 4,
 * Di's hold of 1 expired, and Ed held 2. Then 3 arrived that last a day.
 */
class OldBackordersTest {
  private static final Instant WRITTEN = Instant.parse("2026-03-02T01:00:00Z");
  private static final Counter MILK = Stock.named("shop").counter("milk");

  @ParameterizedTest
  @EnumSource(DatabaseKind.class)
  void eachIsOwedItsOwnShareTheOldestFirst(DatabaseKind kind) {
    OldDatabase database = new OldDatabase(kind, kind.newDatabase());
    database.run("V2");
    database.insert("schema-2-backorders.sql");
    MutableClock clock = new MutableClock(WRITTEN.plusSeconds(60));

    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(database.url()).installSchema().clock(clock).sweeper(false).build()) {
      assertThat(owed(headroom)).containsExactly(0, 2, 4, 2);
      headroom.restock("more", MILK.line(3)).orThrow();
      assertThat(owed(headroom)).containsExactly(0, 0, 3, 2);
      assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();

      headroom.confirm("ed").orThrow();
      headroom.cancel("ann").orThrow();
      assertThat(owed(headroom)).containsExactly(0, 0, 1, 2);
      for (String id : List.of("cy", "ed", "bob")) {
        headroom.cancel(id).orThrow();
      }
      assertThat(headroom.lots(MILK))
          .containsExactly(new Lot(WRITTEN.plus(Duration.ofDays(1)), BigDecimal.valueOf(3)));
      assertThat(headroom.level(MILK).onHand()).isEqualTo("6");
      assertThat(headroom.maintenance().reconcile().drifts()).isEmpty();
    }
  }

  private static Stream<Integer> owed(Headroom headroom) {
    return Stream.of("ann", "bob", "cy", "ed")
        .map(
            id ->
                headroom.request(id).orElseThrow().claims().stream()
                    .mapToInt(claim -> claim.owed().intValueExact())
                    .sum());
  }
}
