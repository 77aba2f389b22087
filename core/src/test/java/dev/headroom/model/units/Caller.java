package dev.headroom.model.units;

import dev.headroom.Headroom;

/**
 * An application's own transactions, one after another, in REPEATABLE READ.
 *
 * @param <H> what the store's builder builds
 */
public interface Caller<H> {
  /** Returns the instance joined to the current transaction. */
  Headroom join(H instance);

  void commit();

  void rollback();

  /** Returns whether a write must get its verdict although the snapshot is old, as on InnoDB. */
  boolean seesPastItsSnapshot();
}
