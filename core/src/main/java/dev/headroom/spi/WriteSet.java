package dev.headroom.spi;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/**
 * All that one batch writes. A store applies the components in their order. Any may be empty.
 *
 * @param inserts ledger rows whose keys must be free; requests come first, in lock order
 * @param expected counters that are not locked yet, in lock order. The store locks them, and each
 *     must be exactly as given
 * @param countersBefore counters to overwrite first, with the limit that the batch has given them
 * @param takes the conditional UPDATE, in lock order; every one must fit
 * @param countersAfter counters to overwrite with what the takes do not set
 * @param holdsToDelete rows that must all be there, with these amounts
 * @param holdsToInsert rows of holds, open or closed, none of which exists
 * @param puts new ledger rows, and those to overwrite: requests that are locked or claimed, and the
 *     stock rows of locked counters
 * @param deletes ledger rows to delete
 */
public record WriteSet(
    List<LedgerRow> inserts,
    List<CounterRow> expected,
    List<CounterRow> countersBefore,
    List<Take> takes,
    List<CounterRow> countersAfter,
    List<HoldRow> holdsToDelete,
    List<HoldRow> holdsToInsert,
    List<LedgerRow> puts,
    List<LedgerRow> deletes) {

  /**
   * One counter's part of the conditional UPDATE. Where {@code used + amount <= limit}, it adds the
   * amount to {@code used} and 1 to {@code version}.
   *
   * @param counter whose room is taken
   * @param amount what is taken, less what came back before; so it may be zero or negative
   * @param details the counter's new details, or empty to leave them as they are
   */
  public record Take(CounterId counter, BigDecimal amount, String details) {
    /** Returns the row as this leaves it, if the amount fits. */
    public CounterRow appliedTo(CounterRow row) {
      CounterRow taken = row.with(row.used().add(amount), row.version() + 1);
      return details.isEmpty() ? taken : taken.withDetails(details);
    }
  }

  /** Refuses counters that are out of lock order, since those could deadlock. */
  public WriteSet {
    requireLockOrder(expected, CounterRow::id);
    requireLockOrder(takes, Take::counter);
  }

  private static <T> void requireLockOrder(List<T> rows, Function<T, CounterId> id) {
    for (int i = 1; i < rows.size(); i++) {
      if (id.apply(rows.get(i - 1)).compareTo(id.apply(rows.get(i))) >= 0) {
        throw new IllegalArgumentException("Out of lock order: " + id.apply(rows.get(i)));
      }
    }
  }
}
