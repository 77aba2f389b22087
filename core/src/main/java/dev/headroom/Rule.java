package dev.headroom;

import java.math.BigDecimal;

/**
 * The one rule behind every counter. In SQL, the UPDATE that takes an amount has the same rule as
 * its condition.
 */
public final class Rule {
  private Rule() {}

  /** Returns whether {@code used + amount <= limit}. */
  public static boolean canDeduct(BigDecimal limit, BigDecimal used, BigDecimal amount) {
    return used.add(amount).compareTo(limit) <= 0;
  }
}
