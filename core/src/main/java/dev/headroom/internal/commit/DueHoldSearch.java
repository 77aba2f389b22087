package dev.headroom.internal.commit;

import dev.headroom.internal.Micros;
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
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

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
    if (nextDue.isEmpty() && suspects.isEmpty()) {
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
    Set<CounterId> counters = locked.stream().map(CounterRow::id).collect(Collectors.toSet());
    Set<RequestId> broken = new HashSet<>();
    suspects.forEach(
        (id, request) -> {
          List<CounterId> held = request.holdRows(id).stream().map(HoldRow::counter).toList();
          if (!held.isEmpty() && !request.isDue(now) && counters.containsAll(held)) {
            List<HoldRow> left =
                tx
                    .newestHolds(
                        held, request.deadline() - 1, request.deadline(), Integer.MAX_VALUE)
                    .stream()
                    .filter(row -> row.request().equals(id))
                    .toList();
            if (left.size() < held.size()) {
              broken.add(id);
              rows.addAll(left);
            }
          }
        });
    return new DueHolds(rows, nextDue, broken);
  }
}
