package dev.headroom.internal.plan;

import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.ResolvedLimit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives one call the definitions and amounts of limits. Other threads change those, so the planner
 * gets a copy, {@link KnownLimits}. None of this blocks or runs a user's function.
 */
public interface LimitResolver {
  /**
   * Remembers the counter's definition. A counter that was read from the ledger has none, and gets
   * its key's newest.
   */
  DefinedCounter define(DefinedCounter counter);

  ResolvedLimit resolved(CallLine item, long now);

  /** Returns null if nothing is deleted. */
  @Nullable Duration retention();
}
