package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Window;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Windows that begin at another time or on another day. */
abstract class WindowStartContract extends Topic {

  WindowStartContract(Way way) {
    super(way);
  }

  @Test
  void eachWindowEndsWhereTheNextBegins() {
    ZoneId newYork = ZoneId.of("America/New_York");
    assertEdges(
        Window.month(SEOUL).startingOn(31),
        "2031-01-31T00:00+09:00",
        "2031-02-28T00:00+09:00",
        "2031-03-31T00:00+09:00");
    assertEdges(
        Window.day(SEOUL).startingAt(LocalTime.of(4, 0)),
        "2030-05-15T04:00+09:00",
        "2030-05-16T04:00+09:00");
    assertEdges(
        Window.week(SEOUL).startingOn(DayOfWeek.SUNDAY).startingAt(LocalTime.NOON),
        "2030-05-12T12:00+09:00",
        "2030-05-19T12:00+09:00");
    assertEdges(
        Window.year(SEOUL).startingOn(MonthDay.of(2, 29)),
        "2031-02-28T00:00+09:00",
        "2032-02-29T00:00+09:00");
    // The clocks skip 02:30 in March, and repeat 01:30 in November.
    assertEdges(
        Window.day(newYork).startingAt(LocalTime.of(2, 30)),
        "2030-03-09T02:30-05:00",
        "2030-03-10T03:00-04:00",
        "2030-03-11T02:30-04:00");
    assertEdges(
        Window.day(newYork).startingAt(LocalTime.of(1, 30)),
        "2030-11-03T01:30-04:00",
        "2030-11-04T01:30-05:00");
  }

  private void assertEdges(Window window, String... edges) {
    Counter counter = Limit.named(window.toString()).per(window).of(2).counter("k");
    for (int i = 1; i < edges.length; i++) {
      Instant end = OffsetDateTime.parse(edges[i]).toInstant();
      clock.set(OffsetDateTime.parse(edges[i - 1]).toInstant());
      applied(headroom.consume(counter.line(1)));
      clock.set(end.minus(TICK));
      assertThat(applied(headroom.consume(counter.line(1))).movements())
          .containsExactly(new Movement(counter, n(1), n(0), balance(2, 2, end)));
    }
    clock.advance(TICK);
    assertUsed(counter, 0);
  }

  @Test
  void eachKeyKeepsItsOwnBillingDay() {
    Counter early = billedOn(10, "early");
    Counter late = billedOn(20, "late");
    applied(headroom.reserve("hold", TTL, early.line(30)));
    applied(headroom.deduct("order", late.line(40)));
    clock.advance(TTL);

    applied(headroom.confirmOrRetake("hold"));

    Counter readBack = headroom.request("hold").orElseThrow().lines().get(0).counter();
    for (Headroom node : List.of(headroom, anotherNode())) {
      assertThat(node.balance(readBack))
          .isEqualTo(balance(100, 30, Instant.parse("2030-06-09T15:00:00Z")));
      assertThat(node.balance(late))
          .isEqualTo(balance(100, 40, Instant.parse("2030-05-19T15:00:00Z")));
    }
  }

  @Test
  void aNewStartTimeKeepsTheUsageAndANewBillingDayStartsAfresh() {
    Counter fromFour =
        Limit.named("spend")
            .per(Window.day(SEOUL).startingAt(LocalTime.of(4, 0)))
            .of(100)
            .counter("m-1");
    applied(headroom.deduct("order", List.of(DAILY.line(60), billedOn(10, "k").line(60))));

    assertThat(applied(headroom.deduct("more", fromFour.line(1))).movements())
        .containsExactly(
            new Movement(
                fromFour, n(1), n(0), balance(100, 61, MIDNIGHT.plus(Duration.ofHours(4)))));
    applied(headroom.deduct("new plan", billedOn(12, "k").line(100)));
    applied(headroom.refund("refund", "order", billedOn(12, "k").line(5)));

    assertUsed(billedOn(10, "k"), 55);
    assertUsed(billedOn(12, "k"), 100);
  }

  @Test
  void retentionSparesABillingMonthUntilItEnds() {
    Counter counter = billedOn(14, "k");
    applied(headroom.deduct("order", counter.line(100)));
    clock.set(Instant.parse("2030-06-13T14:00:00Z"));

    keeping(Duration.ofHours(1)).maintenance().purge();

    assertUsed(counter, 100);
    applied(headroom.refund("refund", "order", counter.line(1)));
  }

  private static Counter billedOn(int day, String key) {
    return Limit.named("quota").per(Window.month(SEOUL).startingOn(day)).of(100).counter(key);
  }
}
