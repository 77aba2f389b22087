package dev.headroom.internal;

import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Thrown for a stored row that cannot be read. The static methods skip such a row. */
public final class Damage extends IllegalStateException {
  private static final long serialVersionUID = 1L;
  private static final Logger log = LoggerFactory.getLogger(Damage.class);

  public Damage(String row, Exception cause) {
    super("The stored " + row + " is damaged", cause);
  }

  /** Returns what is read, or nothing if a row is damaged. */
  public static <T> Optional<T> ignoring(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Damage damage) {
      return Optional.empty();
    }
  }

  /** As {@link #ignoring}, with a warning that names the row. */
  public static <T> Optional<T> logging(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (Damage damage) {
      log.warn("{}, and is left out", damage.getMessage());
      return Optional.empty();
    }
  }
}
