package dev.headroom;

import static java.util.Objects.requireNonNull;

/**
 * One move of stock.
 *
 * @param from what leaves, and from where
 * @param to another stock counter
 */
public record Transfer(Line from, Counter to) {

  /** Checks that the two counters differ. */
  public Transfer {
    if (requireNonNull(from, "from").counter().equals(requireNonNull(to, "to"))) {
      throw new IllegalArgumentException(
          "A transfer needs two different counters, not " + to + " to itself");
    }
  }
}
