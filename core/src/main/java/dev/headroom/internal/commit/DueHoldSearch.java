package dev.headroom.internal.commit;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.DueHolds;
import dev.headroom.internal.plan.Sweep;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import dev.headroom.spi.StoreTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds the expired holds on locked counters. This is the only way in which a hold expires: whoever
 * locks a counter whose {@code nextDue} has come deletes that counter's due rows. A confirm removes
 * the same rows without locking the counter. The rows can be removed only once, so a hold is never
 * both confirmed and expired.
 */
final class DueHoldSearch {
  /**
   * How many expired holds an ordinary batch gives back. More are left to a sweep, which delays no
   * other call.
   */
  private static final int ON_THE_WAY = 1_000;

  private DueHoldSearch() {}

  /**
   * Searches.
   *
   * @param suspects requests whose rows another instance, with a faster clock, may have begun to
   *     delete, or a loss may have changed
   */
  static DueHolds run(
      StoreTransaction tx,
      List<Command> commands,
      Collection<CounterRow> locked,
      Map<RequestId, Request> suspects,
      long now) {
    SortedMap<CounterId, Long> nextDue = new TreeMap<>();
    for (CounterRow row : locked) {
      if (row.nextDue() <= now) {
        nextDue.put(row.id(), row.nextDue());
      }
    }
    Set<CounterId> counters = new HashSet<>();
    locked.forEach(row -> counters.add(row.id()));
    List<HoldRow> open = openHolds(tx, commands, counters, now);
    if (nextDue.isEmpty() && suspects.isEmpty() && open.isEmpty()) {
      return DueHolds.NONE;
    }
    List<HoldRow> rows = new ArrayList<>();
    if (!nextDue.isEmpty()) {
      int max =
          commands.get(0).op() instanceof Sweep
              ? commands.stream().mapToInt(command -> ((Sweep) command.op()).holds()).sum()
              : ON_THE_WAY + nextDue.size();
      rows.addAll(tx.newestHolds(List.copyOf(nextDue.keySet()), Long.MIN_VALUE, now, max + 1));
      SortedMap<CounterId, Long> searched = nextDue;
      if (rows.size() > max) {
        HoldRow firstLeft = rows.remove(max);
        nextDue.put(firstLeft.counter(), firstLeft.expiresAt());
        searched = nextDue.headMap(firstLeft.counter());
      }
      if (!searched.isEmpty()) {
        Map<CounterId, Long> next = tx.nextDeadlines(List.copyOf(searched.keySet()), now);
        searched.replaceAll((counter, passed) -> next.getOrDefault(counter, Micros.NEVER));
      }
    }

    Set<RequestId> broken = new HashSet<>();
    Map<RequestId, List<HoldRow>> checked = new HashMap<>();
    suspects.forEach(
        (id, request) -> {
          Map<CounterId, HoldRow> held = new TreeMap<>();
          request.holdRows(id).forEach(row -> held.put(row.counter(), row));
          if (!held.isEmpty() && !request.isDue(now) && counters.containsAll(held.keySet())) {
            List<HoldRow> left = tx.holdRowsLike(List.copyOf(held.values()));
            if (isWhole(request.withLotsOf(left).holdRows(id), left)) {
              checked.put(id, left);
            } else {
              broken.add(id);
              rows.addAll(left);
            }
          }
        });
    open.removeIf(hold -> broken.contains(hold.request()));
    return new DueHolds(rows, nextDue, broken, open, checked);
  }

  /** An amount that was changed by hand is left to reconciliation. */
  private static boolean isWhole(List<HoldRow> expected, List<HoldRow> left) {
    Set<HoldRow> there = new TreeSet<>(HoldRow.ORDER);
    there.addAll(left);
    return there.containsAll(expected);
  }

  private static List<HoldRow> openHolds(
      StoreTransaction tx, List<Command> commands, Set<CounterId> locked, long now) {
    NavigableSet<CounterId> counters = new TreeSet<>();
    for (Command command : commands) {
      if (command.op().readsOpenHolds()) {
        command.items().stream().map(CallLine::id).filter(locked::contains).forEach(counters::add);
      }
    }
    int max = DueHolds.MAX_OPEN + 1;
    List<HoldRow> open = new ArrayList<>();
    counters.forEach(
        counter -> open.addAll(tx.newestHolds(List.of(counter), now, Micros.ALLOCATED, max)));
    return open;
  }
}
