package dev.headroom.jdbi.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headroom.Change;
import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Reconciliation;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.Window;
import dev.headroom.jdbi.JdbiHeadroom;
import dev.headroom.jdbi.OnEveryDatabase;
import dev.headroom.jdbi.Traces;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What is erased is in no column of any table. */
class ForgetTest extends OnEveryDatabase {
  private static final String SECRET = "jane.doe";
  private static final Counter POINTS = Stock.named("points").counter(SECRET);
  private static final Counter DAILY =
      Limit.named("daily").per(Window.day(ZoneOffset.UTC)).of(50).counter(SECRET);
  private static final Counter ROLLING =
      Limit.named("rolling").per(Window.rolling(DAY)).of(50).counter(SECRET);

  @Test
  void noTraceOfAKeyOrOfItsRequestsNotesStays() {
    try (JdbiHeadroom headroom = builder().build()) {
      useEveryWay(headroom, "read");
      assertThat(headroom.changes("", 100)).isNotEmpty();
      clock.advance(DAY);
      useEveryWay(headroom, "unread");
      headroom.note("somebody else").deduct("other", SHOES.line(1)).orThrow();
      StockLevel shoes = headroom.level(SHOES);
      assertThat(Traces.of(SECRET, fixture.jdbi())).hasSizeGreaterThan(8);

      headroom.forget(List.of(POINTS, DAILY, ROLLING));

      assertThat(Traces.of(SECRET, fixture.jdbi())).isEmpty();
      assertThat(headroom.changes("", 100))
          .flatMap(change -> change.note().stream().toList())
          .containsExactly("somebody else");
      assertThat(Traces.of(SECRET, fixture.jdbi())).isEmpty();
      assertThat(headroom.level(SHOES)).isEqualTo(shoes);
      assertThat(headroom.maintenance().reconcile()).isEqualTo(new Reconciliation(1, 0, List.of()));
    }
  }

  @Test
  void noTraceOfATenantStays() {
    try (JdbiHeadroom headroom = builder().build()) {
      useEveryWay(headroom.tenant("acme"), "read");
      headroom.restock("own", SHOES.line(1)).orThrow();
      assertThat(headroom.maintenance().changes("", 100)).isNotEmpty();
      clock.advance(DAY);
      useEveryWay(headroom.tenant("acme"), "unread");

      headroom.maintenance().forgetTenant("acme");

      assertThat(Traces.of("acme", fixture.jdbi())).isEmpty();
      assertThat(Traces.of(SECRET, fixture.jdbi())).isEmpty();
      assertThat(headroom.maintenance().changes("", 100))
          .map(Change::requestId)
          .containsExactly("own");
    }
  }

  @Test
  void itCannotJoinATransaction() {
    try (JdbiHeadroom headroom = builder().build()) {
      assertThatThrownBy(
              () -> headroom.inTransaction((connection, joined) -> joined.forget(POINTS)))
          .hasMessageContaining("cannot join");
    }
  }

  private void useEveryWay(Headroom headroom, String run) {
    Headroom noted = headroom.note("for " + SECRET);
    List<Line> all = List.of(SHOES.line(2), POINTS.line(2), DAILY.line(2), ROLLING.line(2));
    noted.restock(run + "-delivery", List.of(SHOES.line(50), POINTS.line(50))).orThrow();
    noted.restock(run + "-lot", POINTS.line(1), clock.instant().plus(DAY)).orThrow();
    noted.deduct(run + "-order", all).orThrow();
    noted.refund(run + "-a-refund", run + "-order", SHOES.line(1)).orThrow();
    noted.deduct(run + "-alone", POINTS.line(1)).orThrow();
    noted.refund(run + "-all-back", run + "-alone", POINTS.line(1)).orThrow();
    noted.cancel(run + "-alone").orThrow();
    noted.deduct(run + "-nothing", POINTS.line(0)).orThrow();
    noted.deduct(run + "-draw", Draw.of(1).from(SHOES, POINTS)).orThrow();
    noted.transfer(run + "-move", SHOES.line(1), POINTS).orThrow();
    noted.consume(all).orThrow();
    assertThat(noted.deduct(run + "-short", DAILY.line(99)).isApplied()).isFalse();
    assertThat(
            noted.deduct(run + "-other-short", List.of(SHOES.line(999), DAILY.line(1))).isApplied())
        .isFalse();
    for (String hold : List.of("-open", "-paid", "-dropped", "-due")) {
      noted.reserve(run + hold, hold.equals("-due") ? MINUTE : DAY.multipliedBy(9), all).orThrow();
    }
    noted.capture(run + "-part", run + "-paid", SHOES.line(1)).orThrow();
    noted.confirm(run + "-paid").orThrow();
    noted.release(run + "-dropped").orThrow();
  }
}
