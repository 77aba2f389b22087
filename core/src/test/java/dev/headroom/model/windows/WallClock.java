package dev.headroom.model.windows;

import dev.headroom.Window;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.stream.Stream;

/** Where calendar windows begin, found by looking at every date in turn. */
record WallClock(Window window) {

  /** Returns the day, week, month or year that contains the instant. */
  Window.Span spanOf(Instant instant) {
    LocalDate date = LocalDate.ofInstant(instant, window.zone());
    return new Window.Span(
        starts(date.plusDays(2), -1).filter(at -> !at.isAfter(instant)).findFirst().orElseThrow(),
        starts(date.minusDays(2), 1).filter(at -> at.isAfter(instant)).findFirst().orElseThrow());
  }

  private Stream<Instant> starts(LocalDate from, int step) {
    return Stream.iterate(from, date -> date.plusDays(step))
        .filter(this::isFirstDay)
        .map(date -> firstShowing(date.atTime(window.startTime())));
  }

  private boolean isFirstDay(LocalDate date) {
    int day = window.startDay().orElse(1);
    boolean ofMonth = date.getDayOfMonth() == Math.min(day, date.lengthOfMonth());
    return switch (window.unit()) {
      case WEEK -> date.getDayOfWeek().getValue() == day;
      case MONTH -> ofMonth;
      case YEAR -> ofMonth && date.getMonth() == window.startMonth().orElse(Month.JANUARY);
      default -> true;
    };
  }

  /** Watches the clock, from one change to the next, until it shows this time or a later one. */
  private Instant firstShowing(LocalDateTime time) {
    ZoneRules rules = window.zone().getRules();
    Instant watching = time.toInstant(ZoneOffset.MAX);
    while (true) {
      Instant reached = time.toInstant(rules.getOffset(watching));
      ZoneOffsetTransition change = rules.nextTransition(watching);
      if (change == null || reached.isBefore(change.getInstant())) {
        return reached.isAfter(watching) ? reached : watching;
      }
      watching = change.getInstant();
    }
  }
}
