package dev.headroom.model.units;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** One window of a limit. */
final class Allowance implements Pile {
  /** What was granted when it was last written, or null if it never was. */
  Long granted;

  /** Whether somebody set it by hand. */
  boolean overridden;

  private final boolean rolling;
  private final List<Unit> spent = new ArrayList<>();

  Allowance(boolean rolling) {
    this.rolling = rolling;
  }

  @Override
  public List<Unit> take(long count, Instant now) {
    return Unit.several(count, rolling ? now.plus(Goods.ROLLING_LENGTH) : Unit.NEVER);
  }

  @Override
  public void sell(List<Unit> units) {
    spent.addAll(units);
  }

  /** A unit that was wiped or has rolled off is no longer here, and so frees nothing. */
  @Override
  public void takeBack(List<Unit> units, boolean sold, Instant now) {
    spent.removeAll(units);
  }

  void wipe() {
    spent.clear();
  }

  @Override
  public List<Unit> inKeepingOrder(List<Unit> sold) {
    return sold.stream()
        .sorted(
            Comparator.<Unit, Boolean>comparing(spent::contains).thenComparing(Unit.SOONEST_FIRST))
        .toList();
  }

  @Override
  public void passTo(Instant now) {
    spent.removeIf(unit -> unit.hasLapsed(now));
  }

  @Override
  public Count count(List<Unit> held, Instant now) {
    long holding = held.stream().filter(unit -> !unit.hasLapsed(now)).count();
    long sold = spent.stream().filter(unit -> !unit.hasLapsed(now)).count();
    long spare = (granted == null ? 0 : granted) - holding - sold;
    return new Count(spare, holding, sold, 0, new TreeMap<>());
  }

  @Override
  public Allowance copy() {
    Allowance copy = new Allowance(rolling);
    copy.granted = granted;
    copy.overridden = overridden;
    copy.spent.addAll(spent);
    return copy;
  }
}
