package dev.headroom.internal.rules;

import static java.math.BigDecimal.ZERO;

import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The compensation plan: what is given back, to which counter and window, and in what order. It
 * goes to the window that was charged, in lock order. Changes are signed: negative gives back.
 */
final class Compensation {
  private Compensation() {}

  /** Returns the changes that give back all that stands. */
  static List<Charge> all(List<Charge> standing) {
    return between(standing, List.of());
  }

  /** Returns the changes that turn what stands into what is wanted. */
  static List<Charge> between(List<Charge> standing, List<Charge> wanted) {
    Map<Key, BigDecimal> changes = new TreeMap<>();
    wanted.forEach(charge -> changes.put(charge.counter(), charge.amount()));
    standing.forEach(c -> changes.merge(c.counter(), c.amount().negate(), BigDecimal::add));
    List<Charge> plan = new ArrayList<>();
    changes.forEach(
        (counter, change) -> {
          if (change.signum() != 0) {
            plan.add(new Charge(counter, change));
          }
        });
    return plan;
  }

  /** Returns what stands after giving these lines back, or nothing if they exceed it. */
  static Optional<List<Charge>> less(List<Charge> standing, List<Charge> lines) {
    if (exceeds(lines, standing)) {
      return Optional.empty();
    }
    Map<Key, BigDecimal> back = Charge.bySeries(lines);
    return Optional.of(
        standing.stream()
            .map(
                c ->
                    new Charge(
                        c.counter(), c.amount().subtract(back.getOrDefault(c.series(), ZERO))))
            .toList());
  }

  static boolean exceeds(List<Charge> lines, List<Charge> standing) {
    Map<Key, BigDecimal> stands = Charge.bySeries(standing);
    return lines.stream()
        .anyMatch(line -> line.amount().compareTo(stands.getOrDefault(line.series(), ZERO)) > 0);
  }

  /** Returns the lines, each moved to the window in which its counter was charged, if it was. */
  static List<Charge> inChargedWindows(List<Charge> lines, List<Charge> standing) {
    Map<Key, Key> charged = new TreeMap<>();
    standing.forEach(charge -> charged.put(charge.series(), charge.counter()));
    return lines.stream()
        .map(line -> new Charge(charged.getOrDefault(line.series(), line.counter()), line.amount()))
        .toList();
  }
}
