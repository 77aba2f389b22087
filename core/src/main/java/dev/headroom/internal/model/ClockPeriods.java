package dev.headroom.internal.model;

import dev.headroom.Window;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * Minutes and hours. The marks are the local times that are a whole number of periods from the
 * anchor's midnight. A period starts whenever the zone's clocks show a mark, or jump over one.
 */
record ClockPeriods(Window window) implements Periods {
  @Override
  public Period periodOf(Instant instant) {
    if (window.multiple() == 1) {
      return single(instant);
    }
    Instant start = startOf(instant);
    return new Period(start.toString(), start, endOf(instant));
  }

  private Period single(Instant instant) {
    Instant start = markUpTo(instant, rules().getOffset(instant));
    Instant end = start.plusSeconds(seconds());
    // A zone that shifts by part of an hour cuts short the hours on both sides of the shift.
    ZoneOffsetTransition last = rules().previousTransition(instant.plusNanos(1));
    ZoneOffsetTransition next = rules().nextTransition(instant);
    return new Period(
        start.toString(),
        cuts(last, start) ? last.getInstant() : start,
        cuts(next, start) ? next.getInstant() : end);
  }

  private boolean cuts(@Nullable ZoneOffsetTransition shift, Instant start) {
    return shift != null
        && shift.getInstant().isAfter(start)
        && shift.getInstant().isBefore(start.plusSeconds(seconds()))
        && shift.getDuration().toSeconds() % seconds() != 0;
  }

  private Instant startOf(Instant instant) {
    Instant mark = markUpTo(instant, rules().getOffset(instant));
    ZoneOffsetTransition shift = rules().previousTransition(instant.plusNanos(1));
    if (shift == null || !shift.getInstant().isAfter(mark)) {
      return mark;
    }
    return startsAt(shift) ? shift.getInstant() : startOf(shift.getInstant().minusNanos(1));
  }

  private Instant endOf(Instant instant) {
    Instant mark = markUpTo(instant, rules().getOffset(instant)).plusSeconds(seconds());
    ZoneOffsetTransition shift = rules().nextTransition(instant);
    if (shift == null || shift.getInstant().isAfter(mark)) {
      return mark;
    }
    return startsAt(shift) ? shift.getInstant() : endOf(shift.getInstant());
  }

  private boolean startsAt(ZoneOffsetTransition shift) {
    Instant at = shift.getInstant();
    if (window.multiple() == 1) {
      return single(at).start().equals(at);
    }
    long skipped = Math.max(0, shift.getDuration().toSeconds());
    return !markUpTo(at, shift.getOffsetAfter()).isBefore(at.minusSeconds(skipped));
  }

  /** Returns when a clock of this offset last showed a mark. */
  private Instant markUpTo(Instant instant, ZoneOffset offset) {
    long midnight = anchor().atStartOfDay().toEpochSecond(offset);
    long second = instant.getEpochSecond();
    return Instant.ofEpochSecond(second - Math.floorMod(second - midnight, seconds()));
  }

  @Override
  public long startsBetween(Instant from, Instant to) {
    long starts = 0;
    Instant reached = from;
    for (ZoneOffsetTransition shift = rules().nextTransition(from);
        shift != null && !shift.getInstant().isAfter(to);
        shift = rules().nextTransition(reached)) {
      starts += marksBetween(reached, shift.getInstant().minusNanos(1)) + (startsAt(shift) ? 1 : 0);
      reached = shift.getInstant();
    }
    return starts + marksBetween(reached, to);
  }

  private long marksBetween(Instant from, Instant to) {
    ZoneOffset offset = rules().getOffset(from);
    return ChronoUnit.SECONDS.between(markUpTo(from, offset), markUpTo(to, offset)) / seconds();
  }

  @Override
  public Period labelled(String label) {
    Period period = periodOf(Instant.parse(label));
    if (period.label().equals(label)) {
      return period;
    }
    // If a shift of the clocks made a period start late, its label is an instant of the period
    // before.
    Period next = periodOf(period.end());
    return next.label().equals(label) ? next : period;
  }

  @Override
  public Instant latestEnd(String label) {
    return Instant.parse(label).plusSeconds(longest());
  }

  @Override
  public String labelBefore(Instant now) {
    return now.minusSeconds(longest()).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Clocks that go back just before a mark may have nearly a whole period to go again. */
  private long longest() {
    return window.multiple() == 1 ? seconds() : 2 * seconds();
  }

  private long seconds() {
    return Calendars.usualLength(window).toSeconds();
  }

  private ZoneRules rules() {
    return window.zone().getRules();
  }
}
