package dev.headroom.internal.plan;

import dev.headroom.internal.model.DefinedCounter;
import dev.headroom.internal.model.Item;
import dev.headroom.internal.model.Quote;
import dev.headroom.spi.CounterRow;
import org.jspecify.annotations.Nullable;

/** What one call knows of limits. None of this blocks or runs a user's function. */
public interface Quotes {
  /** Notes the counter's definition or, for one from the ledger, supplies its key's newest. */
  DefinedCounter define(DefinedCounter counter);

  Quote quote(Item item, long now);

  /**
   * Throws if the item names a window that retention has removed, whose usage is no longer known.
   */
  void requireKept(Item item, CounterRow row, long now);

  /** Returns why the item has no amount, or null if its function may yet give one. */
  @Nullable RuntimeException failure(Item item);
}
