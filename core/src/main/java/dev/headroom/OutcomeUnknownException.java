package dev.headroom;

import org.jspecify.annotations.Nullable;

/** The commit may have happened. Repeat the call with the same id to learn the verdict. */
public final class OutcomeUnknownException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a wrapper or a test may. */
  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
