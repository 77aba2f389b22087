package dev.headroom.model.units;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One thing that can be had. No two are equal, so each can be followed. */
final class Unit {
  static final Instant NEVER = Instant.MAX;
  static final Comparator<Unit> SOONEST_FIRST = Comparator.comparing(unit -> unit.lapsesAt);

  /** The deadline of its lot, or when it leaves its rolling window. */
  final Instant lapsesAt;

  private Unit(Instant lapsesAt) {
    this.lapsesAt = lapsesAt;
  }

  static List<Unit> several(long count, Instant lapsesAt) {
    return Stream.generate(() -> new Unit(lapsesAt)).limit(count).toList();
  }

  boolean hasLapsed(Instant now) {
    return !now.isBefore(lapsesAt);
  }

  @Override
  public String toString() {
    return lapsesAt.equals(NEVER) ? "unit" : lapsesAt.toString();
  }
}
