package dev.headroom;

import org.jspecify.annotations.Nullable;

/** The commit may have happened. Repeat the call with the same id to learn the verdict. */
public final class OutcomeUnknownException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
