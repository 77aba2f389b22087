package dev.headroom.internal;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/** Checks a listing's {@code max}, and writes and parses its cursors. */
public final class Cursors {
  private static final int MAX_LISTED = 10_000;

  private Cursors() {}

  public static void checkMax(int max) {
    if (max < 1 || max > MAX_LISTED) {
      throw new IllegalArgumentException("max must be 1 to 10,000, not " + max);
    }
  }

  public static String of(Object... parts) {
    StringJoiner cursor = new StringJoiner(":");
    for (Object part : parts) {
      cursor.add(part.toString());
    }
    return cursor.toString();
  }

  /** Parses a cursor with the reader. Returns nothing for "", the start of a listing. */
  public static <T> Optional<T> parse(String after, int parts, Function<String[], T> reader) {
    if (requireNonNull(after, "after").isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(reader.apply(after.split(":", parts)));
    } catch (NumberFormatException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(
          "after must be empty, or a cursor that this same method has returned", e);
    }
  }
}
