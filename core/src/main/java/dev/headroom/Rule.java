package dev.headroom;

import java.math.BigDecimal;

/** The one rule behind every counter. A store's conditional UPDATE spells the same thing. */
public final class Rule {
  private Rule() {}

  /** Returns whether {@code used + amount <= limit}. */
  public static boolean canDeduct(BigDecimal limit, BigDecimal used, BigDecimal amount) {
    return used.add(amount).compareTo(limit) <= 0;
  }
}
