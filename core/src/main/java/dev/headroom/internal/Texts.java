package dev.headroom.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.regex.Pattern;

/** The bounds of ids, keys, names and tenants. */
public final class Texts {
  public static final int MAX_BYTES = 255;

  private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private Texts() {}

  /** Returns the text, or throws if it could not be stored and read back exactly. */
  public static String checked(String field, String text) {
    return within(field, text, 1, MAX_BYTES);
  }

  public static String within(String field, String text, int minBytes, int maxBytes) {
    requireNonNull(text, field);
    if (text.length() < minBytes
        || text.length() > maxBytes
        || text.getBytes(UTF_8).length > maxBytes) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT, "%s must be %d to %,d UTF-8 bytes", field, minBytes, maxBytes));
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

  /** Returns the text for a log line or a message, in which it cannot begin a line of its own. */
  public static String oneLine(String text) {
    return CONTROLS
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
