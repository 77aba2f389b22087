package dev.headroom.internal.rules;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.Key;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The counters that a batch may change, known before any of them is read. */
public final class Footprint {
  private Footprint() {}

  /** Returns the counters in lock order, each with the row to insert if it does not exist. */
  public static SortedMap<Key, CounterRow> of(
      List<Command> commands, Map<Key, Request> requests, long now) {
    SortedMap<Key, CounterRow> counters = new TreeMap<>();
    for (Command command : commands) {
      for (Key id : command.ids()) {
        Request named = requests.get(id);
        if (named != null && named.isDue(now)) {
          add(named.charges(), now, counters);
        }
      }
      if (command.id() != null && requests.containsKey(command.id())) {
        continue;
      }
      for (Item item : command.items()) {
        CounterRow opening = item.opening();
        if (opening != null) {
          counters.putIfAbsent(opening.key(), opening);
        }
      }
      Request target = command.target() == null ? null : requests.get(command.target());
      if (target != null) {
        add(reachedBy(command, target), now, counters);
      }
    }
    return counters;
  }

  private static List<Charge> reachedBy(Command command, Request target) {
    if (command.operation() == Operation.REFUND) {
      Map<Key, ?> named = Charge.bySeries(command.charges());
      return target.charges().stream().filter(c -> named.containsKey(c.series())).toList();
    }
    boolean retakes =
        command.operation() == Operation.CONFIRM_OR_RETAKE
            && target.state() == RequestState.EXPIRED;
    return command.keepsHoldWhole() && !retakes ? List.of() : target.charges();
  }

  /** These rows exist, unless retention has deleted their finished window. */
  private static void add(List<Charge> charges, long now, Map<Key, CounterRow> counters) {
    for (Charge charge : charges) {
      counters.computeIfAbsent(
          charge.counter(),
          key -> {
            long resetsAt = CounterKeys.isWindowed(key) ? now : Micros.NEVER;
            return new CounterRow(key, ZERO, ZERO, 0, 0, false, false, resetsAt);
          });
    }
  }
}
