package dev.headroom.model.units;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** An item of stock. */
final class Shelf implements Pile {
  long floor;

  /** How often a delivery, a move or a count changed what is there. */
  int restackings;

  /** How many of those were counts. */
  int recounts;

  private final List<Unit> lying = new ArrayList<>();

  /** Units that were handed out without being there. */
  private long owed;

  private long sold;

  /** How often all that was owed has been paid. */
  private int shortages;

  /** What was owed when units were last paid. */
  private long owedBefore;

  /** By the promises of a shortage, the units that kept them, in that order. */
  private final Map<Instant, List<Unit>> paid = new HashMap<>();

  /** The units that have lapsed while they were on hand. */
  long expired;

  @Override
  public List<Unit> take(long count, Instant now) {
    List<Unit> taken = remove(count, Unit.promisedIn(shortages));
    owedBefore = owed;
    return taken;
  }

  /** Hands out units, with this deadline for those that are not there. */
  @CanIgnoreReturnValue
  List<Unit> remove(long count, Instant ofMissing) {
    lying.sort(Unit.SOONEST_FIRST);
    List<Unit> first = lying.subList(0, (int) Math.min(count, lying.size()));
    List<Unit> taken = new ArrayList<>(first);
    first.clear();
    owed += count - taken.size();
    taken.addAll(Unit.several(count - taken.size(), ofMissing));
    return taken;
  }

  @Override
  public void sell(List<Unit> units) {
    sold += units.size();
  }

  @Override
  public void takeBack(List<Unit> units, boolean wereSold, Instant now) {
    sold -= wereSold ? units.size() : 0;
    long lapsed = putBack(units, now);
    expired += wereSold ? 0 : lapsed;
    payWhatIsOwed();
  }

  /** Returns how many of the units have lapsed. */
  @CanIgnoreReturnValue
  long putBack(List<Unit> units, Instant now) {
    long lapsed = 0;
    for (Unit unit : units) {
      if (unit.lapsesAt.equals(Unit.promisedIn(shortages)) && owed > 0) {
        owed--;
        continue;
      }
      Unit real = unit.isPromise() ? lastPaidFor(unit) : unit;
      if (real.hasLapsed(now)) {
        lapsed++;
      } else {
        lying.add(real);
      }
    }
    return lapsed;
  }

  /** Returns a promise for each unit that it has come to owe since it was that shelf. */
  List<Unit> promisesSince(Shelf before) {
    long more = owed - lying.size() - before.owed;
    return Unit.several(Math.max(0, more), Unit.promisedIn(shortages));
  }

  private Unit lastPaidFor(Unit promise) {
    List<Unit> units = paid.getOrDefault(promise.lapsesAt, List.of());
    return units.isEmpty() ? Unit.several(1, Unit.NEVER).get(0) : units.remove(units.size() - 1);
  }

  void unload(List<Unit> units) {
    lying.addAll(units);
  }

  /** Units without a deadline go first: they may be the very ones that were owed. */
  void payWhatIsOwed() {
    lying.sort(
        Comparator.comparing((Unit unit) -> !unit.lapsesAt.equals(Unit.NEVER))
            .thenComparing(Unit.SOONEST_FIRST));
    List<Unit> units = paid.computeIfAbsent(Unit.promisedIn(shortages), first -> new ArrayList<>());
    // What a request has moved out itself, it pays first, and that keeps nobody's promise.
    for (long own = owed - owedBefore; owed > 0 && !lying.isEmpty(); owed--, own--) {
      Unit unit = lying.remove(0);
      if (owedBefore > 0 && (own <= 0 || !unit.lapsesAt.equals(Unit.NEVER))) {
        units.add(unit);
      }
    }
    shortages += owedBefore > 0 && owed == 0 ? 1 : 0;
    owedBefore = owed;
  }

  List<Unit> lyingFrom(Instant deadline) {
    return lying.stream()
        .filter(unit -> !unit.lapsesAt.isBefore(deadline))
        .sorted(Unit.SOONEST_FIRST)
        .toList();
  }

  /** Loses the first units from this deadline on, and then any. */
  void lose(long count, Instant deadline) {
    List<Unit> lost = lyingFrom(deadline).stream().limit(count).toList();
    lying.removeAll(lost);
    remove(count - lost.size(), Unit.NEVER);
  }

  List<Unit> lyingUntil(Instant deadline) {
    return lying.stream().filter(unit -> unit.lapsesAt.equals(deadline)).toList();
  }

  /** Adds units with this deadline or, if the count is negative, removes them. */
  void restack(Instant deadline, long count, Instant now) {
    lying.removeAll(lyingUntil(deadline).subList(0, (int) Math.max(0, -count)));
    putBack(Unit.several(Math.max(0, count), deadline), now);
  }

  @Override
  public List<Unit> inKeepingOrder(List<Unit> units) {
    return units.stream().sorted(Unit.SOONEST_FIRST).toList();
  }

  @Override
  public void passTo(Instant now) {
    expired += lying.stream().filter(unit -> unit.hasLapsed(now)).count();
    lying.removeIf(unit -> unit.hasLapsed(now));
  }

  @Override
  public Count count(List<Unit> held, Instant now) {
    SortedMap<Instant, Long> lots =
        lying.stream().collect(groupingBy(unit -> unit.lapsesAt, TreeMap::new, counting()));
    return new Count(
        lying.size() - owed - floor, held.size(), sold, floor, lots.headMap(Unit.NEVER));
  }

  @Override
  public Shelf copy() {
    Shelf copy = new Shelf();
    copy.floor = floor;
    copy.restackings = restackings;
    copy.recounts = recounts;
    copy.lying.addAll(lying);
    copy.owed = owed;
    copy.sold = sold;
    copy.shortages = shortages;
    copy.owedBefore = owedBefore;
    paid.forEach((promise, units) -> copy.paid.put(promise, new ArrayList<>(units)));
    copy.expired = expired;
    return copy;
  }
}
