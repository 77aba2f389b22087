package dev.headroom;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An amount that Headroom takes from several counters in order of preference: from the nearest
 * warehouse first, or from the month's allowance before bought credit.
 *
 * <p>Headroom chooses the sources and takes from them atomically. The outcome's movements say how
 * much came from each source. A request's plain lines are served first, then its draws in the order
 * given.
 *
 * @param amount how much is wanted
 * @param sources 1 to 100 different counters, of stock or of limits
 * @param least the smallest amount that is accepted; see {@link #atLeast(BigDecimal)}
 * @param isWhole whether all must come from one source; see {@link #whole()}
 */
public record Draw(BigDecimal amount, List<Counter> sources, BigDecimal least, boolean isWhole)
    implements Demand {
  private static final int MAX_SOURCES = 100;

  /** Checks the draw. {@link #of} is the usual way to make one. */
  public Draw {
    amount = Amounts.checked("amount", amount);
    least = Amounts.checked("least", least);
    if (requireNonNull(sources, "sources").isEmpty() || sources.size() > MAX_SOURCES) {
      throw new IllegalArgumentException("sources must number 1 to 100, not " + sources.size());
    }
    Set<Counter> seen = new HashSet<>();
    for (Counter source : sources) {
      if (!seen.add(requireNonNull(source, "sources must not contain null"))) {
        throw new IllegalArgumentException(
            "sources must list each counter once, not " + source + " twice");
      }
    }
    sources = List.copyOf(sources);
    if (least.compareTo(amount) > 0) {
      throw new IllegalArgumentException(
          "atLeast must be at most the amount, %s, not %s".formatted(amount, least));
    }
    if (isWhole && least.compareTo(amount) != 0) {
      throw new IllegalArgumentException("A draw can be whole or atLeast, not both");
    }
  }

  /** Starts a draw of this amount. */
  public static Builder of(long amount) {
    return of(BigDecimal.valueOf(amount));
  }

  /** Starts a draw of this amount. */
  public static Builder of(BigDecimal amount) {
    return new Builder(Amounts.checked("amount", amount));
  }

  /**
   * Returns a draw that is not split: it takes its whole amount from the first source that has
   * enough.
   */
  @CheckReturnValue
  public Draw whole() {
    return new Draw(amount, sources, least, true);
  }

  /**
   * Returns a draw that accepts less than its amount. It takes as much as there is, and is rejected
   * only if that is less than {@code least}.
   */
  @CheckReturnValue
  public Draw atLeast(long least) {
    return atLeast(BigDecimal.valueOf(least));
  }

  /**
   * Returns a draw that accepts less than its amount. It takes as much as there is, and is rejected
   * only if that is less than {@code least}.
   */
  @CheckReturnValue
  public Draw atLeast(BigDecimal least) {
    return new Draw(amount, sources, least, isWhole);
  }

  /** A draw whose sources have not been given yet. */
  public static final class Builder {
    private final BigDecimal amount;

    private Builder(BigDecimal amount) {
      this.amount = amount;
    }

    /** Takes from these counters in this order, split as needed. */
    public Draw from(Counter... sources) {
      return from(Arrays.asList(requireNonNull(sources, "sources")));
    }

    /** Takes from these counters in this order, split as needed. */
    public Draw from(List<Counter> sources) {
      return new Draw(amount, sources, amount, false);
    }
  }
}
