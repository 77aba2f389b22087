package dev.headroom.spi;

import dev.headroom.Counter;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.rules.CounterKeys;
import java.math.BigDecimal;

/**
 * One counter in one window. Amounts need 30 digits before the point and 8 after it.
 *
 * @param key its identity within a tenant
 * @param limit the rule's limit
 * @param used the rule's used
 * @param version how many transactions have changed it; 0 until its first use
 * @param revision how many restocks and recounts it has had
 * @param pinned whether the limit is fixed, so that a constant in the code does not replace it
 * @param everHeld whether it has ever had a hold
 * @param resetsAt the window's end in epoch microseconds, or {@code Long.MAX_VALUE}
 */
public record CounterRow(
    Key key,
    BigDecimal limit,
    BigDecimal used,
    long version,
    long revision,
    boolean pinned,
    boolean everHeld,
    long resetsAt) {

  public CounterRow {
    limit = Amounts.plain(limit);
    used = Amounts.plain(used);
  }

  /** Returns the counter that the key spells, for a store that shows names to its users. */
  public Counter counter() {
    return CounterKeys.counterOf(key);
  }

  /** Returns this row with another {@code used} and version. */
  public CounterRow with(BigDecimal used, long version) {
    return new CounterRow(key, limit, used, version, revision, pinned, everHeld, resetsAt);
  }

  /**
   * A counter's row and the sums of its holds, read at one moment.
   *
   * @param row the counter
   * @param due the sum of the holds at or past their deadline
   * @param open the sum of the others that were asked for
   */
  public record WithHolds(CounterRow row, BigDecimal due, BigDecimal open) {}
}
