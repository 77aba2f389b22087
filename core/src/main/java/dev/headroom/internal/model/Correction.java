package dev.headroom.internal.model;

import dev.headroom.Operation;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a count or a reset would have done otherwise if the rows of holds had been right.
 *
 * @param parts what to add to the on hand of each lot, or to each part of a limit's usage
 * @param spared the right parts of each hold that a reset got wrong; none if it was not open then
 * @param reset null for stock, and if retention has removed the reset from the history
 */
public record Correction(List<Part> parts, Map<String, List<Part>> spared, @Nullable Reset reset) {
  public static final Correction NONE = new Correction(List.of(), Map.of(), null);

  /**
   * A reset, and how {@code used} has moved since.
   *
   * @param at when it was written
   * @param before what was used just before it
   * @param after what it left used
   * @param taken the sum of all changes since, but for refills
   * @param lowest the least that has been used since
   */
  public record Reset(
      long at, BigDecimal before, BigDecimal after, BigDecimal taken, BigDecimal lowest) {
    /** Returns it after a later entry, which left so much used. */
    public Reset followedBy(Entry entry, BigDecimal used) {
      BigDecimal sum =
          entry.operation() == Operation.REFILL ? taken : taken.add(entry.usedChange());
      return new Reset(at, before, after, sum, lowest.min(used));
    }
  }

  public boolean isEmpty() {
    return parts.isEmpty() && spared.isEmpty();
  }
}
