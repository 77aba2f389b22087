package dev.headroom;

import com.google.errorprone.annotations.CanIgnoreReturnValue;

/**
 * Upkeep of the whole store. Each method covers all tenants, works in bounded chunks on Headroom's
 * own connections, and is safe under load and on many nodes at once.
 */
public interface Maintenance {
  /**
   * Gives back one chunk of holds that are past their deadline. No verdict depends on this: it
   * keeps the hold table small and the history current.
   *
   * @return how many holds it gave back on one counter or more; 0 if none was due
   */
  @CanIgnoreReturnValue
  int sweep();

  /**
   * Deletes requests, history and finished windows older than the retention, and the empty rows of
   * items that were asked for but never received. Open holds and all that belongs to a current
   * window stay.
   *
   * @return how many rows it deleted
   * @throws IllegalStateException if no retention is set
   */
  @CanIgnoreReturnValue
  long purge();

  /** Checks every counter against the sum of its history. It changes and locks nothing. */
  Reconciliation reconcile();
}
