package dev.headroom;

import static java.util.Objects.requireNonNull;

/**
 * One move of stock from an item to another.
 *
 * @param from the item or named lot that gives the units, and how many
 * @param to the item that gets them. Units keep the name of their lot, so this may name a lot only
 *     if {@code from} names the same one
 */
public record Transfer(Line from, Counter to) {

  /** Checks that the two items differ. */
  public Transfer {
    if (requireNonNull(from, "from").counter().item().equals(requireNonNull(to, "to").item())) {
      throw new IllegalArgumentException(
          "A transfer needs two different counters, not " + to + " to itself");
    }
    if (to.lotName().isPresent() && !to.lotName().equals(from.counter().lotName())) {
      throw new IllegalArgumentException(
          "Units keep the name of their lot, so %s cannot become %s".formatted(from.counter(), to));
    }
  }
}
