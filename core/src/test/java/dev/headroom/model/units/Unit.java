package dev.headroom.model.units;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** One thing that can be had. No two are equal, so each can be followed. */
final class Unit {
  static final Instant NEVER = Instant.MAX;
  private static final Instant FIRST_PROMISE = NEVER.minusSeconds(1_000_000);
  static final Comparator<Unit> SOONEST_FIRST =
      Comparator.comparing(Unit::isPromise).thenComparing(unit -> unit.lapsesAt);

  /** The deadline of its lot, or when it leaves its rolling window. */
  final Instant lapsesAt;

  private Unit(Instant lapsesAt) {
    this.lapsesAt = lapsesAt;
  }

  static List<Unit> several(long count, Instant lapsesAt) {
    return Stream.generate(() -> new Unit(lapsesAt)).limit(count).toList();
  }

  /** Returns what stands for the deadline of a unit that was handed out without being there. */
  static Instant promisedIn(int shortage) {
    return FIRST_PROMISE.plusSeconds(shortage);
  }

  boolean isPromise() {
    return !lapsesAt.isBefore(FIRST_PROMISE) && !lapsesAt.equals(NEVER);
  }

  boolean hasLapsed(Instant now) {
    return !now.isBefore(lapsesAt);
  }

  @Override
  public String toString() {
    return lapsesAt.equals(NEVER) ? "unit" : lapsesAt.toString();
  }
}
