package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * At start-up: the database is unsupported, or its schema is missing or newer than this library.
 */
public final class SchemaException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a store does. */
  public SchemaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
