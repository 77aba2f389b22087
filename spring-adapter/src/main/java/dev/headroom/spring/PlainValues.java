package dev.headroom.spring;

import static dev.headroom.spring.HeadroomProperties.invalid;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;

/**
 * Refuses a {@code headroom.*} value that would be read as something other than it seems to say.
 */
final class PlainValues extends AbstractBindHandler {
  private static final String PREFIX = "headroom.";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^:${}]+)");
  private static final int MAX_PLACEHOLDER_DEPTH = 8;

  /** Boot would take a bare number for milliseconds, and M for minutes. */
  private static final Pattern DURATION =
      Pattern.compile("[+-]?(\\d+(m|(?i:ns|us|ms|s|h|d))|(?i:P(\\d+D)?(T.+)?))|");

  PlainValues(BindHandler parent) {
    super(parent);
  }

  @Override
  @SuppressWarnings("unchecked") // The text is bound only to be dropped by onSuccess.
  public <T> @Nullable Bindable<T> onStart(
      ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
    ConfigurationProperty property = isOurs(name) ? find(name, context) : null;
    if (property != null) {
      String key = name.toString().substring(PREFIX.length());
      Class<?> type = target.getType().toClass();
      if (type == Duration.class) {
        String text = context.getBinder().bind(name, Bindable.of(String.class)).orElse("").strip();
        if (isNone(name, text)) {
          return (Bindable<T>) super.onStart(name, Bindable.of(String.class), context);
        }
        requireUnit(key, text);
      } else {
        requireAsWritten(key, property, type, context, 0);
      }
    }
    return super.onStart(name, target, context);
  }

  @Override
  public @Nullable Object onSuccess(
      ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result) {
    Object bound = super.onSuccess(name, target, context, result);
    return result instanceof String text && isNone(name, text.strip()) ? null : bound;
  }

  private static boolean isOurs(ConfigurationPropertyName name) {
    return name.toString().startsWith(PREFIX);
  }

  private static boolean isNone(ConfigurationPropertyName name, String text) {
    return text.equalsIgnoreCase("none") && name.toString().equals(PREFIX + "retention");
  }

  private static void requireUnit(String key, String text) {
    // Only a retention can be long enough for m to be meant as months.
    boolean isRetention = key.equals("retention");
    if (!DURATION.matcher(text).matches() || (isRetention && text.matches(".?\\d+m"))) {
      throw invalid(
          key,
          text,
          "Give it a unit that cannot be mistaken: "
              + (isRetention
                  ? "s, h or d, as in 540d, or PT18M for 18 minutes. There is none for months"
                  : "ms, s, m, h or d, as in 10s"));
    }
  }

  private static void requireAsWritten(
      String key, ConfigurationProperty property, Class<?> type, BindContext context, int depth) {
    if (!(property.getValue() instanceof CharSequence text)) {
      YamlScalar.requireAsWritten(key, property, type);
      return;
    }
    Matcher placeholder = PLACEHOLDER.matcher(text);
    while (depth < MAX_PLACEHOLDER_DEPTH && placeholder.find()) {
      ConfigurationProperty other =
          find(ConfigurationPropertyName.adapt(placeholder.group(1), '.'), context);
      if (other != null) {
        // Within a longer text, a number is only some characters.
        boolean isAll = text.toString().matches("\\$\\{[^}]*}");
        requireAsWritten(key, other, isAll ? type : String.class, context, depth + 1);
      }
    }
  }

  private static @Nullable ConfigurationProperty find(
      ConfigurationPropertyName name, BindContext context) {
    for (ConfigurationPropertySource source : context.getSources()) {
      ConfigurationProperty property = source.getConfigurationProperty(name);
      if (property != null) {
        return property;
      }
    }
    return null;
  }
}
