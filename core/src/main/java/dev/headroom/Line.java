package dev.headroom;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/**
 * An amount of one counter.
 *
 * @param counter what is counted
 * @param amount 0 or more, with up to 20 digits before the point and 8 after it
 */
public record Line(Counter counter, BigDecimal amount) implements Demand {

  /** Checks the amount, and drops its trailing zeros. */
  public Line {
    requireNonNull(counter, "counter");
    amount = Amounts.checked("amount", amount);
  }
}
