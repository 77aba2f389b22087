package dev.headroom.model.units;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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

  @CanIgnoreReturnValue
  @Override
  public List<Unit> take(long count, Instant now) {
    lying.sort(Unit.SOONEST_FIRST);
    List<Unit> first = lying.subList(0, (int) Math.min(count, lying.size()));
    List<Unit> taken = new ArrayList<>(first);
    first.clear();
    owed += count - taken.size();
    taken.addAll(Unit.several(count - taken.size(), Unit.NEVER));
    return taken;
  }

  @Override
  public void sell(List<Unit> units) {
    sold += units.size();
  }

  @Override
  public void takeBack(List<Unit> units, boolean wereSold, Instant now) {
    sold -= wereSold ? units.size() : 0;
    unload(units.stream().filter(unit -> !unit.hasLapsed(now)).toList());
    payWhatIsOwed();
  }

  void unload(List<Unit> units) {
    lying.addAll(units);
  }

  /** Units without a deadline go first: they may be the very ones that were owed. */
  void payWhatIsOwed() {
    lying.sort(
        Comparator.comparing((Unit unit) -> !unit.lapsesAt.equals(Unit.NEVER))
            .thenComparing(Unit.SOONEST_FIRST));
    for (; owed > 0 && !lying.isEmpty(); owed--) {
      lying.remove(0);
    }
  }

  List<Unit> lyingUntil(Instant deadline) {
    return lying.stream().filter(unit -> unit.lapsesAt.equals(deadline)).toList();
  }

  /** Adds units with this deadline or, if the count is negative, removes them. */
  void restack(Instant deadline, long count) {
    lying.removeAll(lyingUntil(deadline).subList(0, (int) Math.max(0, -count)));
    unload(Unit.several(Math.max(0, count), deadline));
  }

  @Override
  public List<Unit> inKeepingOrder(List<Unit> units) {
    return units.stream().sorted(Unit.SOONEST_FIRST).toList();
  }

  @Override
  public void passTo(Instant now) {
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
    return copy;
  }
}
