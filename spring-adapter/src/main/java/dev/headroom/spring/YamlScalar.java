package dev.headroom.spring;

import static dev.headroom.spring.HeadroomProperties.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.boot.origin.TextResourceOrigin;

/**
 * Compares what YAML made of an unquoted value with its text. It reads 0100 as 64 and +10:00 as
 * 600, and rounds a decimal to a double. Boot keeps only the result, and its place in the file.
 */
final class YamlScalar {
  /** The value, after any anchor or tag. */
  private static final Pattern TOKEN = Pattern.compile("(?:[&!]\\S*\\s+)*([\\w.:+-]+)");

  private static final int EXACT_DIGITS_OF_A_DOUBLE = 15;

  private YamlScalar() {}

  static void requireAsWritten(String key, ConfigurationProperty property, Class<?> type) {
    Object value = property.getValue();
    if (!(value instanceof Number || value instanceof Boolean)) {
      return;
    }
    String written = written(property);
    boolean same;
    if (type == BigDecimal.class || type == Integer.class || type == int.class) {
      same = isSameNumber(value, written);
      if (same && type != BigDecimal.class && decimal(value).stripTrailingZeros().scale() > 0) {
        throw invalid(key, value, "It must be a whole number");
      }
    } else if (type == String.class) {
      same = written == null || written.equals(value.toString());
    } else {
      same = type != ZoneId.class;
    }
    if (!same) {
      // The text is left out, since it may be a password.
      throw invalid(
          key,
          type == String.class ? null : value,
          "YAML reads " + property.getName() + " as something other than its text; quote it");
    }
  }

  private static boolean isSameNumber(Object value, @Nullable String written) {
    try {
      if (written == null) {
        return !(value instanceof Double)
            || decimal(value).stripTrailingZeros().precision() <= EXACT_DIGITS_OF_A_DOUBLE;
      }
      return decimal(written.replace("_", "")).compareTo(decimal(value)) == 0;
    } catch (NumberFormatException notDecimal) {
      return false;
    }
  }

  private static BigDecimal decimal(Object value) {
    return new BigDecimal(value.toString());
  }

  /** Returns null unless the value comes from a file in UTF-8. */
  static @Nullable String written(ConfigurationProperty property) {
    Origin origin = property.getOrigin();
    if (origin instanceof PropertySourceOrigin source) {
      origin = source.getOrigin();
    }
    if (!(origin instanceof TextResourceOrigin file)
        || file.getResource() == null
        || file.getLocation() == null) {
      return null;
    }
    try {
      String text = file.getResource().getContentAsString(UTF_8).replace("\uFEFF", "");
      if (text.indexOf(0) >= 0) {
        // UTF-16, in which the place would be that of some other character.
        return null;
      }
      String line = text.lines().skip(file.getLocation().getLine()).findFirst().orElse("");
      Matcher token = TOKEN.matcher(line);
      int start = line.offsetByCodePoints(0, file.getLocation().getColumn());
      return token.region(start, line.length()).lookingAt() ? token.group(1) : null;
    } catch (IOException | IndexOutOfBoundsException goneOrChanged) {
      return null;
    }
  }
}
