package dev.headroom.spi;

import java.util.List;

/**
 * A change that has no conditions, as maintenance and the feed make. A store applies the components
 * in their order, at once. Any may be empty, and a row that is to be deleted need not be there.
 *
 * @param ledgerToDelete only their identities count
 * @param holdsToDelete likewise; it waits for whoever has locked one
 * @param countersToDelete counters that the transaction has locked
 * @param countersToOverwrite likewise
 * @param ledgerToPut rows to insert or overwrite. Any request among them is locked
 */
public record Edit(
    List<? extends LedgerRow> ledgerToDelete,
    List<HoldRow> holdsToDelete,
    List<CounterId> countersToDelete,
    List<CounterRow> countersToOverwrite,
    List<? extends LedgerRow> ledgerToPut) {

  /** Inserts or overwrites ledger rows. */
  public static Edit put(List<? extends LedgerRow> rows) {
    return replace(List.of(), rows);
  }

  /** Deletes some ledger rows, and then puts others. */
  public static Edit replace(List<? extends LedgerRow> deleted, List<? extends LedgerRow> put) {
    return new Edit(deleted, List.of(), List.of(), List.of(), put);
  }

  /** Deletes ledger rows. */
  public static Edit delete(List<? extends LedgerRow> rows) {
    return replace(rows, List.of());
  }

  /** Deletes rows of all three tables. */
  public static Edit delete(
      List<? extends LedgerRow> ledger, List<HoldRow> holds, List<CounterId> counters) {
    return new Edit(ledger, holds, counters, List.of(), List.of());
  }

  /** Deletes rows of holds. */
  public static Edit deleteHolds(List<HoldRow> rows) {
    return delete(List.of(), rows, List.of());
  }

  /** Overwrites counters. */
  public static Edit overwrite(List<CounterRow> rows) {
    return new Edit(List.of(), List.of(), List.of(), rows, List.of());
  }

  /** Returns how many rows it names. */
  public int size() {
    return ledgerToDelete.size()
        + holdsToDelete.size()
        + countersToDelete.size()
        + countersToOverwrite.size()
        + ledgerToPut.size();
  }
}
