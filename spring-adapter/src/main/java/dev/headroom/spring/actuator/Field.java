package dev.headroom.spring.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One parameter of a request to the endpoint. Whatever is wrong with it is a 400 that names it. */
record Field(String name, @Nullable String value) {
  private static final int MAX_BYTES = 255;

  boolean isGiven() {
    return value != null && !value.isEmpty();
  }

  String text() {
    return text(MAX_BYTES);
  }

  String text(int maxBytes) {
    if (value == null || value.isEmpty()) {
      throw Refusal.bad(name, "is required");
    }
    if (!UTF_8.newEncoder().canEncode(value) || value.getBytes(UTF_8).length > maxBytes) {
      throw Refusal.bad(name, "must be text of at most " + maxBytes + " UTF-8 bytes");
    }
    return value;
  }

  String textOrEmpty() {
    return isGiven() ? text() : "";
  }

  BigDecimal amount() {
    return parsed(BigDecimal::new, "a number");
  }

  Optional<Instant> instant() {
    return isGiven()
        ? Optional.of(parsed(Instant::parse, "a time such as 2030-05-15T12:00:00Z"))
        : Optional.empty();
  }

  long number(long least, long most, long otherwise) {
    String range = "a whole number from " + least + " to " + most;
    long number = isGiven() ? parsed(Long::parseLong, range) : otherwise;
    if (number < least || number > most) {
      throw Refusal.bad(name, "must be " + range);
    }
    return number;
  }

  private <T> T parsed(Function<String, T> parser, String form) {
    try {
      return parser.apply(text());
    } catch (NumberFormatException | DateTimeException e) {
      throw Refusal.bad(name, "must be " + form);
    }
  }

  /** Makes a call in which only this field can be invalid, and blames the field if it is. */
  <T> T blamedFor(Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalArgumentException e) {
      throw Refusal.bad(name, "is not accepted: " + e.getMessage());
    }
  }
}
