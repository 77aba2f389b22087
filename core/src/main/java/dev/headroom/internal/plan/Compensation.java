package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Texts;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Item;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The compensation plan: what is given back, to which counter and window, and in what order. It
 * goes to the window that was charged, in lock order. Changes are signed: negative gives back.
 */
public final class Compensation {
  private Compensation() {}

  /** Returns the changes of amounts that turn what stands into what is wanted. */
  public static List<Charge> between(List<Charge> standing, List<Charge> wanted) {
    List<Charge> changes = new ArrayList<>(wanted.size());
    for (Charge change : Charge.plus(wanted, negated(standing))) {
      if (!change.isZero()) {
        changes.add(change.parts().isEmpty() ? change : change.of(change.amount()));
      }
    }
    return changes;
  }

  public static List<Charge> negated(List<Charge> charges) {
    return charges.isEmpty() ? charges : charges.stream().map(Charge::negated).toList();
  }

  /** Returns those of the changes of stock that move anything. */
  public static List<Charge> moving(List<Charge> changes) {
    return changes.stream()
        .filter(change -> !change.isZero() || !change.parts().isEmpty())
        .toList();
  }

  /**
   * Returns the amounts that stand after giving these lines back. They must not {@link #exceeds
   * exceed} it.
   */
  public static List<Charge> less(List<Charge> standing, List<Charge> lines) {
    Map<CounterId, BigDecimal> back = Charge.amounts(lines);
    return standing.stream()
        .map(
            charge ->
                charge.of(charge.amount().subtract(back.getOrDefault(charge.counter(), ZERO))))
        .toList();
  }

  public static boolean exceeds(List<Charge> lines, List<Charge> standing) {
    Map<CounterId, BigDecimal> stands = Charge.amounts(standing);
    return lines.stream()
        .anyMatch(line -> line.amount().compareTo(stands.getOrDefault(line.counter(), ZERO)) > 0);
  }

  /**
   * Returns the command's lines. Each that names no window is moved to the one in which its counter
   * was charged, if it was.
   */
  public static List<Charge> inWindowsOf(Command command, List<Charge> charged) {
    Map<CounterId, List<Charge>> windows =
        charged.stream().collect(Collectors.groupingBy(Charge::series));
    return Charge.summed(
        command.items().stream()
            .flatMap(Item::asGiven)
            .map(line -> inWindowOf(line, windows.getOrDefault(line.series(), List.of()))));
  }

  private static Charge inWindowOf(Charge line, List<Charge> windows) {
    List<Charge> meant =
        windows.stream()
            .filter(
                window ->
                    line.named()
                        ? window.counter().equals(line.counter())
                        : windows.size() == 1 || !window.named())
            .toList();
    if (meant.isEmpty() && !line.named() && !windows.isEmpty()) {
      throw new IllegalArgumentException(
          "The request has several windows of %s; name one with at"
              .formatted(DefinedCounter.of(line.counter())));
    }
    return meant.isEmpty() ? line : meant.get(0).of(line.amount());
  }

  /** Returns the hold's counters with the amounts that the lines list for them. */
  public static List<Charge> listedForAll(Command command, List<Charge> lines, List<Charge> hold) {
    Map<CounterId, BigDecimal> listed = Charge.amounts(lines);
    List<Charge> charges = new ArrayList<>(hold.size());
    for (Charge held : hold) {
      if (!held.isZero() && !listed.containsKey(held.counter())) {
        throw new IllegalArgumentException(
            "lines must list every counter of the hold '%s', and lack %s; 0 is allowed"
                .formatted(
                    Texts.oneLine(String.valueOf(command.name())),
                    DefinedCounter.of(held.counter(), held.named())));
      }
      charges.add(held.of(listed.getOrDefault(held.counter(), ZERO)));
    }
    return charges;
  }
}
