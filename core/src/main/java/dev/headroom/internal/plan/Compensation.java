package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.spi.CounterId;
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
public final class Compensation {
  private Compensation() {}

  /** Returns the changes that turn what stands into what is wanted. */
  public static List<Charge> between(List<Charge> standing, List<Charge> wanted) {
    Map<CounterId, BigDecimal> changes = new TreeMap<>();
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
  public static Optional<List<Charge>> less(List<Charge> standing, List<Charge> lines) {
    if (exceeds(lines, standing)) {
      return Optional.empty();
    }
    Map<CounterId, BigDecimal> back = Charge.bySeries(lines);
    return Optional.of(
        standing.stream()
            .map(
                c ->
                    new Charge(
                        c.counter(), c.amount().subtract(back.getOrDefault(c.series(), ZERO))))
            .toList());
  }

  public static boolean exceeds(List<Charge> lines, List<Charge> standing) {
    Map<CounterId, BigDecimal> stands = Charge.bySeries(standing);
    return lines.stream()
        .anyMatch(line -> line.amount().compareTo(stands.getOrDefault(line.series(), ZERO)) > 0);
  }

  /** Returns the lines, each moved to the window in which its counter was charged, if it was. */
  public static List<Charge> inChargedWindows(List<Charge> lines, List<Charge> standing) {
    Map<CounterId, CounterId> charged = new TreeMap<>();
    standing.forEach(charge -> charged.put(charge.series(), charge.counter()));
    return lines.stream()
        .map(line -> new Charge(charged.getOrDefault(line.series(), line.counter()), line.amount()))
        .toList();
  }

  /** Returns the hold's charges with the amounts that the command lists for them. */
  public static List<Charge> listedForAll(Command command, List<Charge> hold) {
    Map<CounterId, BigDecimal> listed = Charge.bySeries(command.charges());
    List<Charge> charges = new ArrayList<>(hold.size());
    for (Charge held : hold) {
      if (!held.isZero() && !listed.containsKey(held.series())) {
        throw new IllegalArgumentException(
            "lines must list every counter of the hold '%s', and lack %s; 0 is allowed"
                .formatted(command.name(), DefinedCounter.of(held.counter())));
      }
      charges.add(new Charge(held.counter(), listed.getOrDefault(held.series(), ZERO)));
    }
    return charges;
  }
}
