package dev.headroom.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.Shortfall;
import dev.headroom.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where windows begin and end, and which one a later step goes to. */
abstract class WindowContract extends Topic {
  WindowContract(Way way) {
    super(way);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "minute, MINUTE, Asia/Seoul, 2030-05-15T23:59+09:00, 2030-05-16T00:00+09:00",
    "hour off the hour, HOUR, Asia/Kathmandu, 2030-05-15T12:00+05:45, 2030-05-15T13:00+05:45",
    "repeated hour, HOUR, America/New_York, 2030-11-03T01:00-04:00, 2030-11-03T01:00-05:00",
    "23-hour day, DAY, America/New_York, 2030-03-10T00:00-05:00, 2030-03-11T00:00-04:00",
    "25-hour day, DAY, America/New_York, 2030-11-03T00:00-04:00, 2030-11-04T00:00-05:00",
    "day without 00:00, DAY, America/Sao_Paulo, 2018-11-04T01:00-02:00, 2018-11-05T00:00-02:00",
    "week over new year, WEEK, Asia/Seoul, 2030-12-30T00:00+09:00, 2031-01-06T00:00+09:00",
    "leap February, MONTH, Europe/Berlin, 2032-02-01T00:00+01:00, 2032-03-01T00:00+01:00",
    "year, YEAR, Pacific/Kiritimati, 2040-01-01T00:00+14:00, 2041-01-01T00:00+14:00"
  })
  void aWindowLastsFromItsFirstInstantToItsLast(
      String name, Window.Unit unit, ZoneId zone, OffsetDateTime from, OffsetDateTime until) {
    Counter counter = Limit.named(name).per(new Window(unit, zone)).of(10).counter("k");
    Instant start = from.toInstant();
    Instant end = until.toInstant();

    clock.set(start.minus(TICK));
    applied(headroom.deduct("before", counter.line(7)));
    clock.set(start);
    applied(headroom.deduct("first", counter.line(9)));
    clock.set(end.minus(TICK));
    assertThat(rejected(Reason.INSUFFICIENT, headroom.deduct("last", counter.line(2))).shortfalls())
        .containsExactly(new Shortfall(counter, n(2), n(1), Optional.of(end)));
    clock.set(end);
    applied(headroom.deduct("after", counter.line(10)));

    assertThat(headroom.balance(counter, start.minus(TICK))).isEqualTo(balance(10, 7, start));
    assertThat(headroom.balance(counter, start)).isEqualTo(balance(10, 9, end));
  }

  @Test
  void daysGoByLocalDateWhateverTheZone() {
    Window dayInParis = Window.day(ZoneId.of("Europe/Paris"));
    Counter moved = Limit.named("spend").per(dayInParis).of(100).counter("m-1");
    applied(headroom.deduct("a", DAILY.line(100)));

    rejected(Reason.INSUFFICIENT, headroom.deduct("b", moved.line(1)));
  }

  @Test
  void theZonesOfTheJvmAndOfTheClockDoNotMatter() {
    applied(headroom.reserve("hold", TTL, DAILY.line(100)));
    TimeZone usual = TimeZone.getDefault();
    ZoneId yesterday = ZoneId.of("Pacific/Pago_Pago");
    TimeZone.setDefault(TimeZone.getTimeZone(yesterday));
    try {
      Headroom abroad = start(settings -> settings.clock(clock.withZone(yesterday))).view();

      rejected(Reason.INSUFFICIENT, abroad.deduct("order", DAILY.line(1)));
      assertThat(abroad.balance(DAILY)).isEqualTo(balance(100, 100, MIDNIGHT));
      assertThat(abroad.request("hold").orElseThrow().expiresAt()).contains(START.plus(TTL));
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void laterStepsGoToTheWindowThatWasCharged() {
    clock.set(MIDNIGHT.minusSeconds(1));
    applied(headroom.deduct("refunded", DAILY.line(10)));
    applied(headroom.deduct("cancelled", DAILY.line(10)));
    for (String id : List.of("released", "settled", "adjusted", "expired", "retaken")) {
      applied(headroom.reserve(id, TTL, DAILY.line(10)));
    }
    clock.set(MIDNIGHT);
    applied(headroom.deduct("today", DAILY.line(100)));

    assertThat(applied(headroom.refund("refund", "refunded", DAILY.line(9))).movements())
        .containsExactly(new Movement(DAILY, n(-9), n(0), balance(100, 61, MIDNIGHT)));
    applied(headroom.cancel("cancelled"));
    applied(headroom.release("released"));
    applied(headroom.settle("settled", DAILY.line(20)));
    applied(headroom.adjust("change", "adjusted", DAILY.line(15)));
    applied(headroom.confirm("adjusted", DAILY.line(14)));
    clock.advance(TTL);
    assertThat(headroom.maintenance().sweep()).isEqualTo(2);
    applied(headroom.confirmOrRetake("retaken"));

    assertThat(headroom.balance(DAILY, START)).isEqualTo(balance(100, 1 + 20 + 14 + 10, MIDNIGHT));
    assertUsed(DAILY, 100);
  }

  @Test
  void aWriteInAnotherZoneKeepsTheDatesUsageAndMovesItsEnd() {
    Counter inUtc = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(100).counter("m-1");
    Instant end = Instant.parse("2030-05-16T00:00:00Z");
    applied(headroom.deduct("a", DAILY.line(60)));

    assertThat(applied(headroom.deduct("b", inUtc.line(39))).movements())
        .containsExactly(new Movement(inUtc, n(39), n(0), balance(100, 99, end)));

    clock.set(MIDNIGHT);
    assertThat(rejected(Reason.INSUFFICIENT, headroom.deduct("c", inUtc.line(2))).shortfalls())
        .containsExactly(new Shortfall(inUtc, n(2), n(1), Optional.of(end)));
    assertThat(headroom.balance(inUtc.withLimit(120))).isEqualTo(balance(120, 99, end));
  }

  @Test
  void aDateThatHasEndedInTheOldZoneIsLiveInTheNewOne() {
    Counter inUtc = Limit.named("spend").per(Window.day(ZoneOffset.UTC)).of(70).counter("m-1");
    Instant end = Instant.parse("2030-05-16T00:00:00Z");
    applied(headroom.deduct("a", DAILY.line(60)));
    clock.set(MIDNIGHT);

    assertThat(headroom.balance(inUtc)).isEqualTo(balance(70, 60, end));
    assertThat(rejected(Reason.INSUFFICIENT, headroom.deduct("b", inUtc.line(11))).shortfalls())
        .containsExactly(new Shortfall(inUtc, n(11), n(10), Optional.of(end)));
  }

  @Test
  void aShortfallResetsOnlyIfTheNextWindowWouldTakeTheRequest() {
    applied(headroom.reserve("hold", HOUR, DAILY.line(60)));
    receive(SHOES.line(5));
    Optional<Instant> midnight = Optional.of(MIDNIGHT);

    assertThat(fitsAt(DAILY.line(100))).containsExactly(midnight);
    assertThat(fitsAt(DAILY.line(101))).containsExactly(Optional.empty());
    assertThat(fitsAt(DAILY.at(START).line(50))).containsExactly(Optional.empty());
    assertThat(fitsAt(Draw.of(105).from(DAILY, SHOES))).containsExactly(midnight, Optional.empty());
    assertThat(fitsAt(Draw.of(106).from(DAILY, SHOES))).containsOnly(Optional.empty());
    assertThat(
            rejected(Reason.INSUFFICIENT, headroom.increase("more", "hold", DAILY.line(50)))
                .shortfalls())
        .as("a hold stays in its window")
        .containsExactly(new Shortfall(DAILY, n(50), n(40), Optional.empty()));

    applied(headroom.setLimit("freeze", DAILY, 0));
    assertThat(fitsAt(DAILY.line(100))).containsExactly(midnight);
    applied(headroom.setLimit("raise", DAILY, 200));
    assertThat(fitsAt(DAILY.line(150))).containsExactly(Optional.empty());
  }

  @Test
  void aShortfallSkipsLaterWindowsThatAreBookedPausedOrOverridden() {
    applied(headroom.deduct("today", DAILY.line(100)));
    applied(headroom.deduct("booked", onDay(1).line(95)));
    applied(headroom.pause("closed", onDay(2)));
    applied(headroom.setLimit("small", onDay(3), 20));
    applied(headroom.setLimit("large", onDay(9), 150));
    applied(headroom.reserve("held", HOUR, onDay(4).line(100)));
    applied(
        headroom.deduct(
            "neighbour",
            Limit.named(DAILY.name())
                .per(Window.day(SEOUL))
                .of(9)
                .counter(DAILY.key() + "2")
                .at(MIDNIGHT)
                .line(9)));

    assertFitsOnDay(1, DAILY.line(5));
    assertFitsOnDay(3, DAILY.line(6));
    assertFitsOnDay(5, DAILY.line(21));
    assertFitsOnDay(9, DAILY.line(101));
    assertThat(fitsAt(DAILY.line(151))).containsExactly(Optional.empty());
    assertThat(fitsAt(DAILY.withLimit(101).line(6)))
        .as("the call brings its amount to that window too")
        .containsExactly(Optional.of(MIDNIGHT));
    assertFitsOnDay(3, DAILY.line(3), onDay(1).line(3));

    clock.advance(HOUR);
    assertFitsOnDay(4, DAILY.line(21));
  }

  @Test
  void aDrawWaitsForAWindowInWhichItsSourcesHaveEnoughTogether() {
    Counter bucket = Limit.named("extra").of(10).refilling(1, Duration.ofDays(1)).counter("k");
    applied(headroom.deduct("today", List.of(DAILY.line(100), bucket.line(10))));
    applied(
        headroom.deduct(
            "booked", List.of(onDay(1).line(97), onDay(2).line(100), onDay(3).line(96))));

    // The bucket's first unit comes within day 1, which has 3 left.
    assertThat(fitsAt(Draw.of(4).from(DAILY, bucket)))
        .containsOnly(Optional.of(START.plus(Duration.ofDays(1))));
    assertFitsOnDay(3, Draw.of(5).from(DAILY, bucket));
    assertFitsOnDay(4, Draw.of(8).from(DAILY, bucket));
  }

  @Test
  void aPausedWindowResetsWithTheNext() {
    applied(headroom.pause("closed", DAILY.at(START)));

    assertFitsOnDay(1, DAILY.line(1));
    assertFitsOnDay(1, Draw.of(1).from(DAILY));
  }

  @Test
  void aRecordTellsItsWindowOnALaterDay() {
    applied(headroom.deduct("all", DAILY.line(100)));
    rejected(Reason.INSUFFICIENT, headroom.deduct("more", DAILY.line(1)));
    clock.set(MIDNIGHT);

    assertThat(
            List.of(
                headroom.request("all").orElseThrow().standing().get(0).counter(),
                headroom.rejections(DAILY, "", 1).get(0).shortfall().counter(),
                headroom.deduct("all", DAILY.line(100)).orThrow().movements().get(0).counter(),
                applied(headroom.refund("back", "all", DAILY.line(1))).movements().get(0).counter(),
                applied(headroom.cancel("all")).movements().get(0).counter()))
        .extracting(Counter::window)
        .containsOnly(DAILY.at(START).window());
  }

  private static Instant startOfDay(int day) {
    return MIDNIGHT.plus(Duration.ofDays(day - 1));
  }

  private static Counter onDay(int day) {
    return DAILY.at(startOfDay(day));
  }

  /** Both a check and a write must say so. */
  private void assertFitsOnDay(int day, Demand... demands) {
    List<Demand> all = List.of(demands);
    Outcome outcome = headroom.deduct(UUID.randomUUID().toString(), all);
    assertThat(((Outcome.Rejected) outcome).shortfalls())
        .isEqualTo(headroom.check(all))
        .extracting(Shortfall::resetsAt)
        .containsOnly(Optional.of(startOfDay(day)));
  }
}
