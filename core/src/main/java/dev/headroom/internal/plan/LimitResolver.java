package dev.headroom.internal.plan;

import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.ResolvedLimit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What one call knows of limits, as it changes. The planner has only {@link KnownLimits}. None of
 * this blocks or runs a user's function.
 */
public interface LimitResolver {
  /** Notes the counter's definition or, for one from the ledger, supplies its key's newest. */
  DefinedCounter define(DefinedCounter counter);

  ResolvedLimit resolved(CallLine item, long now);

  /** Returns null if nothing is deleted. */
  @Nullable Duration retention();
}
