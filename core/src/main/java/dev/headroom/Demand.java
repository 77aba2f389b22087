package dev.headroom;

import java.math.BigDecimal;

/**
 * What a deduction, a charge or a hold asks for: a {@link Line}, which is an amount of one counter,
 * or a {@link Draw}, which Headroom splits among several.
 */
public sealed interface Demand permits Line, Draw {
  /** Returns how much is asked for. */
  BigDecimal amount();
}
