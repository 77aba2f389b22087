package dev.headroom.spi;

import dev.headroom.CallListener;
import dev.headroom.Outcome;
import java.util.List;

/**
 * Your code that adds your own rows to a write's transaction. Each kind of store defines its own
 * subtype: for SQL databases it is {@code dev.headroom.jdbi.BatchWriter}.
 *
 * @param <T> what a call passes to it
 */
public interface StoreWriter<T> {

  /**
   * Called in place of the subtype's methods by {@code Headroom.inMemory()}, which has no
   * transaction to offer.
   */
  default void writeInMemory(List<Decided> calls) throws Exception {
    throw new UnsupportedOperationException("This writer does not run in memory");
  }

  /** A call that has just got its first verdict. */
  interface Decided {
    /**
     * Returns the call's own id. For a step without one, it returns the id of the request that the
     * step acts on, and for a {@code consume} "".
     */
    String requestId();

    /** Returns what the call passed to the writer. */
    Object value();

    /** Returns whether it was applied, and not rejected. */
    boolean isApplied();

    /**
     * Returns the whole outcome. A store should call this only if the writer asks for it, because
     * the writer must then run again if a balance in the outcome changes.
     */
    Outcome outcome();

    /**
     * Returns the listener that the supplier of {@link dev.headroom.StoreHeadroom#hostWork} made
     * for the call, if there is such a supplier.
     */
    CallListener host();
  }
}
