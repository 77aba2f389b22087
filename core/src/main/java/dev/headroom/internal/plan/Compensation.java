package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Texts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Matches a step's lines to what its request was charged. An amount is given back to the window
 * that was charged, which may not be the present one.
 */
public final class Compensation {
  private Compensation() {}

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
            .flatMap(CallLine::asGiven)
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
    return meant.isEmpty() ? line : meant.get(0).like(line);
  }

  /** Returns the hold's counters with the amounts that the lines list for them. */
  public static List<Charge> listedForAll(Command command, List<Charge> lines, List<Charge> hold) {
    Map<CounterId, Charge> listed = Charge.byCounter(lines);
    List<Charge> charges = new ArrayList<>(hold.size());
    for (Charge held : hold) {
      if (!held.isZero() && !listed.containsKey(held.counter())) {
        throw new IllegalArgumentException(
            "lines must list every counter of the hold '%s', and lack %s; 0 is allowed"
                .formatted(
                    Texts.oneLine(String.valueOf(command.name())),
                    DefinedCounter.of(held.counter(), held.named())));
      }
      charges.add(held.like(listed.getOrDefault(held.counter(), held.of(ZERO))));
    }
    return charges;
  }
}
