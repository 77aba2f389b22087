package dev.headroom.internal.model;

import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a call knows of a counter's limit, and whether that takes the place of the stored amount.
 * Writes and reads both use it.
 *
 * @param definition the counter's definition
 * @param source where the amount is from
 * @param amount null if the call knows none
 * @param at when a function gave it
 * @param mayAsk whether there is a limit function that has no fresh result, and has not run for
 *     this call
 * @param failure what that function threw when it ran for this call
 */
public record ResolvedLimit(
    Definition definition,
    CounterRow.Source source,
    @Nullable BigDecimal amount,
    long at,
    boolean mayAsk,
    @Nullable RuntimeException failure) {
  /** An amount that needs no limit function. */
  public ResolvedLimit(
      Definition definition, CounterRow.Source source, @Nullable BigDecimal amount) {
    this(definition, source, amount, 0, false, null);
  }

  /** Returns whether the limit function must run before a verdict on this row. */
  public boolean mustAsk(CounterRow row, long now) {
    return mayAsk
        && (row.version() == 0
            || row.source() == CounterRow.Source.CLEARED
            || !(row.source() == CounterRow.Source.OVERRIDE
                || definition.isFixedPerWindow()
                || isFresh(row, now)));
  }

  /** Returns whether the amount applies to the row. */
  public boolean replaces(CounterRow row, long now) {
    if (amount == null || row.source() == CounterRow.Source.OVERRIDE) {
      return false;
    }
    if (row.version() == 0 || row.source() == CounterRow.Source.CLEARED) {
      return true;
    }
    if (definition.isFixedPerWindow()) {
      return source == CounterRow.Source.CONSTANT && row.source() == source;
    }
    // Another instance may have stored a newer result.
    boolean outdated =
        row.source() == source && at < row.limitAt() && (row.limitAt() <= now || isFresh(row, now));
    return source != CounterRow.Source.FUNCTION || !outdated;
  }

  private boolean isFresh(CounterRow row, long now) {
    return row.source() == CounterRow.Source.FUNCTION
        && Math.abs(now - row.limitAt()) < definition.refreshMicros();
  }
}
