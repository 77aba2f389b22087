package dev.headroom;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.function.Consumer;

/**
 * Maintenance of everything that Headroom stores, across tenants. Each method works in bounded
 * chunks on Headroom's own connections. It is safe under load, and on many instances at once.
 */
public interface Maintenance {
  /**
   * Records the expiry of one chunk of holds that are past their deadline. No verdict depends on
   * this, since an expired hold never counts. It keeps the table of holds small and the history
   * current.
   *
   * @return how many holds it gave back, wholly or on some of their counters; 0 if none was due
   */
  @CanIgnoreReturnValue
  int sweep();

  /**
   * Deletes the requests, history and finished windows that are older than the {@linkplain
   * HeadroomBuilder#retention retention}. It also deletes the empty rows of items that were
   * requested but never received. Open holds stay, and so does everything that belongs to a current
   * window.
   *
   * @return how many rows it deleted
   * @throws IllegalStateException if no retention is set
   */
  @CanIgnoreReturnValue
  long purge();

  /**
   * Checks every counter's balance, lots and holds against the ledger, to find changes that
   * Headroom did not make. It changes nothing and locks nothing.
   */
  Reconciliation reconcile();

  /**
   * Does the checks of {@link #reconcile}, and returns a repair for each of the first 1,000
   * counters that have drifted. It changes nothing.
   */
  List<Repair> planRepairs();

  /**
   * As {@link Headroom#changes}, for one feed of all tenants. Its cursors do not work in a tenant's
   * feed.
   *
   * @throws IllegalStateException on a sharded database, where no transaction spans tenants
   */
  List<Change> changes(String after, int max);

  /** As {@link Headroom#latestCursor}, for the feed of all tenants. */
  String latestCursor();

  /**
   * As {@link Headroom#follow}, for the feed of all tenants. Its followers are separate from those
   * of the same name on a tenant's feed.
   */
  @CanIgnoreReturnValue
  AutoCloseable follow(String name, String startAfter, Consumer<List<Change>> handler);

  /**
   * Erases all that is stored for a tenant, including its request ids. It is safe to run again.
   *
   * @return how many rows it deleted or changed
   */
  @CanIgnoreReturnValue
  long forgetTenant(String tenant);
}
