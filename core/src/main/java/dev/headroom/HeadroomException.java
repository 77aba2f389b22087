package dev.headroom;

import dev.headroom.internal.Texts;
import org.jspecify.annotations.Nullable;

/** The root of the exceptions that Headroom defines. The subtype says what happened. */
public abstract class HeadroomException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HeadroomException(String message, @Nullable Throwable cause) {
    super(Texts.oneLine(message), cause);
  }
}
