package dev.headroom;

import org.jspecify.annotations.Nullable;

/**
 * The call certainly changed nothing, and may be repeated. A joined transaction is still usable.
 */
public class NotAppliedException extends HeadroomException {
  private static final long serialVersionUID = 1L;

  /** Creates one, as a wrapper or a test may. */
  public NotAppliedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
