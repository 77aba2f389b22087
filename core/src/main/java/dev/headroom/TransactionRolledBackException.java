package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * The database has rolled back the joined transaction, including all that the caller had written in
 * it. Roll back on your side too, and then run the whole transaction again.
 */
public final class TransactionRolledBackException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a store, a wrapper or a test may. */
  public TransactionRolledBackException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
