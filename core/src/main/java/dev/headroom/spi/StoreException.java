package dev.headroom.spi;

import dev.headroom.internal.Texts;
import org.jspecify.annotations.Nullable;

/** A store's failure, classified so that the engine knows what it may do next. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What went wrong. */
  public enum Kind {
    /** The database rolled the whole transaction back, as after a deadlock. */
    ROLLED_BACK,
    /** A row stayed locked by someone else for longer than the transaction's lock wait. */
    LOCKED,
    /** There is no working connection. */
    UNAVAILABLE,
    /** A row was not as a {@link WriteSet} required. */
    MISSED,
    /** A commit certainly did not happen. The cause is a {@code StoreException} that says why. */
    REFUSED,
    /** A caller's writer has ended the transaction, and may have committed it. */
    ENDED,
    /** Anything else. Running the same statement again would fail again. */
    OTHER
  }

  private final Kind kind;

  /** Creates one. The cause is usually the driver's exception. */
  public StoreException(Kind kind, String message, @Nullable Throwable cause) {
    super(Texts.oneLine(message), cause);
    this.kind = kind;
  }

  /** Returns what went wrong. */
  public Kind kind() {
    return kind;
  }
}
