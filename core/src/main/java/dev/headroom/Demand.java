package dev.headroom;

import java.math.BigDecimal;

/**
 * What a deduction or a hold asks for: an amount of one counter, or of whichever of several has it.
 */
public sealed interface Demand permits Line, Draw {
  /** Returns how much is asked for. */
  BigDecimal amount();
}
