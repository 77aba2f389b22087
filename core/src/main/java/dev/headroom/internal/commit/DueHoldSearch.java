package dev.headroom.internal.commit;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Item;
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
 * locks a counter whose {@code nextDue} has come deletes that counter's due rows. A confirm deletes
 * the same rows without the counter, and of the two only one can find them there.
 */
final class DueHoldSearch {
  /**
   * What a batch gives back on the way. More is left to the sweeper's lane, where it delays nobody
   * else.
   */
  private static final int ON_THE_WAY = 1_000;

  private DueHoldSearch() {}

  /**
   * Searches.
   *
   * @param suspects requests whose rows another node, with a faster clock, may have begun to delete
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
      SortedMap<CounterId, Long> searched =
          rows.size() > max ? nextDue.headMap(rows.remove(max).counter()) : nextDue;
      if (!searched.isEmpty()) {
        Map<CounterId, Long> next = tx.nextDeadlines(List.copyOf(searched.keySet()), now);
        searched.replaceAll((counter, passed) -> next.getOrDefault(counter, Micros.NEVER));
      }
    }

    Set<RequestId> broken = new HashSet<>();
    suspects.forEach(
        (id, request) -> {
          List<HoldRow> expected = request.holdRows(id);
          List<CounterId> held = expected.stream().map(HoldRow::counter).distinct().toList();
          if (!held.isEmpty() && !request.isDue(now) && counters.containsAll(held)) {
            List<HoldRow> left =
                tx
                    .newestHolds(
                        held, request.deadline() - 1, request.deadline(), Integer.MAX_VALUE)
                    .stream()
                    .filter(row -> row.request().equals(id))
                    .toList();
            if (left.size() < expected.size()) {
              broken.add(id);
              rows.addAll(left);
            }
          }
        });
    open.removeIf(hold -> broken.contains(hold.request()));
    return new DueHolds(rows, nextDue, broken, open);
  }

  private static List<HoldRow> openHolds(
      StoreTransaction tx, List<Command> commands, Set<CounterId> locked, long now) {
    NavigableSet<CounterId> counters = new TreeSet<>();
    for (Command command : commands) {
      if (command.op().readsOpenHolds()) {
        command.items().stream().map(Item::id).filter(locked::contains).forEach(counters::add);
      }
    }
    int max = DueHolds.MAX_OPEN + 1;
    List<HoldRow> open = new ArrayList<>();
    counters.forEach(
        counter -> open.addAll(tx.newestHolds(List.of(counter), now, Micros.NEVER - 1, max)));
    return open;
  }
}
