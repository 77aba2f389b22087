package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * Thrown at start-up if the database is unsupported, or if Headroom's schema is missing, needs an
 * upgrade or is newer than this library.
 */
public final class SchemaException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a store does. */
  public SchemaException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
