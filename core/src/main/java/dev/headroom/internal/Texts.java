package dev.headroom.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/** The bounds of ids, keys, names and tenants. */
public final class Texts {
  public static final int MAX_BYTES = 255;

  private Texts() {}

  /** Returns the text, or throws if it could not be stored and read back exactly. */
  public static String checked(String field, String text) {
    requireNonNull(text, field);
    if (text.isEmpty() || text.length() > MAX_BYTES || text.getBytes(UTF_8).length > MAX_BYTES) {
      throw new IllegalArgumentException(field + " must be 1 to " + MAX_BYTES + " UTF-8 bytes");
    }
    // Encoding turns half a surrogate pair into '?', which would merge two different keys.
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
        throw new IllegalArgumentException(field + " has an unpaired surrogate at index " + i);
      }
      i += Character.charCount(codePoint);
    }
    return text;
  }
}
