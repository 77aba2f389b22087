package dev.headroom;

import dev.headroom.internal.Texts;
import org.jspecify.annotations.Nullable;

/** The base of Headroom's exceptions. The subtype says whether anything was changed. */
public abstract class HeadroomException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HeadroomException(String message, @Nullable Throwable cause) {
    super(Texts.oneLine(message), cause);
  }
}
