package dev.headroom.jdbi.statements;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.Window;
import dev.headroom.contract.MutableClock;
import dev.headroom.jdbi.DatabaseKind;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.SqlFixture;
import dev.headroom.jdbi.Traces;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a call reads follows neither other tenants' rows nor a counter's age. */
class RowsReadTest {
  private static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  private static final Duration HOUR = Duration.ofHours(1);
  private static final int OTHERS = 200;

  private static SqlFixture fixture;

  private final MutableClock clock = new MutableClock(Instant.parse("2020-03-02T10:00:30Z"));

  @BeforeAll
  static void createDatabase() {
    fixture = DatabaseKind.MYSQL.newFixture();
  }

  @AfterAll
  static void closeDatabase() {
    fixture.close();
  }

  @BeforeEach
  void emptyTables() {
    fixture.empty();
  }

  @ParameterizedTest
  @CsvSource({"2000, 0, 4", "100, 100, 6"})
  void aListingPassesOverOtherWindows(int past, int future, int rowsForAKey) {
    Limit api = Limit.named("api").per(Window.minute(ZoneOffset.UTC)).of(9);
    for (int key = 0; key < 10; key++) {
      Counter counter = api.counter("k" + key);
      List<Line> lines =
          IntStream.rangeClosed(-past, future)
              .mapToObj(minute -> counter.at(clock.instant().plusSeconds(60L * minute)).line(1))
              .toList();
      prepare(headroom -> headroom.deduct(counter.key(), lines).orThrow());
    }

    assertThat(rowsReadBy(headroom -> assertThat(headroom.list(api, "", 10)).hasSize(10)))
        .isLessThanOrEqualTo(10L * rowsForAKey);
    assertThat(rowsReadBy(all -> assertThat(all.search("", "k", "", 99)).hasSize(10)))
        .isLessThanOrEqualTo(10 * 70);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void forgettingATenantReadsOnlyItsOwnRows(boolean published) {
    prepare(
        headroom -> {
          headroom.tenant("acme").restock("delivery", SHOES.line(1)).orThrow();
          othersCommit(headroom);
          assertThat(published ? headroom.maintenance().changes("", 1) : List.of(1)).hasSize(1);
        });

    assertThat(rowsReadBy(headroom -> headroom.maintenance().forgetTenant("acme"))).isLessThan(40);
    assertThat(Traces.of("acme", fixture.jdbi())).isEmpty();
  }

  @Test
  void stepsThatLeftNoHistoryAreFoundInTheQueueToo() {
    prepare(
        headroom -> {
          Headroom acme = headroom.tenant("acme");
          acme.restock("delivery", SHOES.line(1)).orThrow();
          acme.reserve("cart", HOUR, SHOES.line(1)).orThrow();
          acme.extend("cart", HOUR.multipliedBy(2)).orThrow();
          acme.extend("cart", HOUR).orThrow();
          acme.extend("cart", HOUR).orThrow();
          acme.confirm("cart").orThrow();
          othersCommit(headroom);
        });

    assertThat(rowsReadBy(headroom -> headroom.maintenance().forgetTenant("acme"))).isLessThan(80);
    assertThat(Traces.of("acme", fixture.jdbi())).isEmpty();
  }

  private static void othersCommit(Headroom headroom) {
    IntStream.range(0, OTHERS)
        .forEach(i -> headroom.tenant("t" + i).restock("delivery", SHOES.line(1)).orThrow());
  }

  private void prepare(Consumer<Headroom> writes) {
    try (JdbiHeadroom headroom = fixture.start(settings -> settings.clock(clock).sweeper(false))) {
      writes.accept(headroom);
    }
  }

  private long rowsReadBy(Consumer<Headroom> call) {
    RowsExamined examined = new RowsExamined();
    try (JdbiHeadroom headroom =
        JdbiHeadroom.builder(examined.watch(fixture.dataSource()))
            .clock(clock)
            .sweeper(false)
            .build()) {
      examined.runs().clear();
      call.accept(headroom);

      return examined.runs().stream().mapToLong(RowsExamined.Run::examined).sum();
    }
  }
}
