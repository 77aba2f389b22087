package dev.headroom.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.Window;
import dev.headroom.spi.CounterId;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodTest {
  @ParameterizedTest
  @CsvSource({
    "MINUTE, Asia/Seoul,          2026-03-04T10:15+09:00, 2026-03-04T10:16+09:00",
    "HOUR,   Asia/Kathmandu,      2026-03-04T10:00+05:45, 2026-03-04T11:00+05:45",
    // The hour that the clocks repeat, twice.
    "HOUR,   America/New_York,    2026-11-01T01:00-04:00, 2026-11-01T01:00-05:00",
    "HOUR,   America/New_York,    2026-11-01T01:00-05:00, 2026-11-01T02:00-05:00",
    // This zone shifts by half an hour, which leaves other hours whole.
    "HOUR,   Australia/Lord_Howe, 2026-04-05T00:00+11:00, 2026-04-05T01:00+11:00",
    "HOUR,   Australia/Lord_Howe, 2026-04-05T01:30+10:30, 2026-04-05T02:00+10:30",
    // This one shifted by half an hour in the middle of an hour.
    "HOUR,   Asia/Pyongyang,      2018-05-04T23:00+08:30, 2018-05-05T00:00+09:00",
    "DAY,    America/New_York,    2026-03-08T00:00-05:00, 2026-03-09T00:00-04:00",
    "DAY,    America/New_York,    2026-11-01T00:00-04:00, 2026-11-02T00:00-05:00",
    // A day without a midnight.
    "DAY,    America/Sao_Paulo,   2018-11-04T01:00-02:00, 2018-11-05T00:00-02:00",
    "WEEK,   Asia/Seoul,          2026-12-28T00:00+09:00, 2027-01-04T00:00+09:00",
    "MONTH,  Asia/Seoul,          2028-02-01T00:00+09:00, 2028-03-01T00:00+09:00",
    "YEAR,   Asia/Seoul,          2028-01-01T00:00+09:00, 2029-01-01T00:00+09:00"
  })
  void aPeriodRunsFromItsStartUntilJustBeforeItsEnd(
      Window.Unit unit, ZoneId zone, OffsetDateTime from, OffsetDateTime until) {
    Window window = new Window(unit, zone);
    Instant start = from.toInstant();
    Instant end = until.toInstant();

    Period period = Period.of(window, start);

    assertThat(period.start()).isEqualTo(start);
    assertThat(period.end()).isEqualTo(end);
    assertThat(Periods.of(window).labelled(period.label())).isEqualTo(period);
    assertThat(Period.of(window, end.minusNanos(1))).isEqualTo(period);
    assertThat(Period.of(window, start.minusNanos(1)).label()).isLessThan(period.label());
    assertThat(Period.of(window, end).label()).isGreaterThan(period.label());
    String path = unit.name().toLowerCase(Locale.ROOT) + "/spend/u/" + period.label();
    assertThat(Period.latestEnd(new CounterId("", path, null))).isAfterOrEqualTo(end);
  }
}
