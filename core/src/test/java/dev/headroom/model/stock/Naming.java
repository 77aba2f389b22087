package dev.headroom.model.stock;

import dev.headroom.Counter;
import dev.headroom.Line;
import dev.headroom.Stock;
import dev.headroom.Units;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Translates between the model's names and Headroom's.
 *
 * @param start the model's minute 0
 */
record Naming(Instant start) {
  static Counter counter(Target target) {
    Counter item = Stock.named(target.item()).counter("sku");
    return target.isLot() ? item.lot(target.lot()) : item;
  }

  static Target target(Counter counter) {
    return new Target(counter.name(), counter.lotName().orElse(""));
  }

  static List<Line> lines(List<Amount> amounts) {
    return amounts.stream().map(amount -> counter(amount.target()).line(amount.units())).toList();
  }

  Instant instant(int minute) {
    return start.plus(Duration.ofMinutes(minute));
  }

  Label label(Optional<String> name, Instant expiresAt) {
    return new Label(name.orElse(""), minute(expiresAt));
  }

  int minute(Instant instant) {
    return instant.equals(Instant.MAX)
        ? Label.NEVER
        : (int) Duration.between(start, instant).toMinutes();
  }

  List<String> describe(List<Units> lots) {
    return lots.stream()
        .filter(units -> units.amount().signum() != 0)
        .map(
            units ->
                units.amount()
                    + " "
                    + label(units.lotName(), units.expiresAt().orElse(Instant.MAX)))
        .sorted()
        .toList();
  }
}
