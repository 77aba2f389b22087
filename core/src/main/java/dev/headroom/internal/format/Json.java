package dev.headroom.internal.format;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.headroom.internal.Micros;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One object of a stored body, and how bodies are written. */
final class Json {
  /** In ASCII, a body arrives whole, whatever the connection's character set. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private static final int LONG_DIGITS = 18;

  private final Map<String, Object> fields = new HashMap<>();

  private Json() {}

  interface Fields {
    void writeTo(JsonGenerator out) throws IOException;
  }

  static String write(Fields fields) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      out.writeStartObject();
      fields.writeTo(out);
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** A database would read a long or fractional JSON number as a double, so those are strings. */
  static void amount(JsonGenerator out, String name, BigDecimal amount) throws IOException {
    if (amount.scale() == 0 && amount.precision() <= LONG_DIGITS) {
      out.writeNumberField(name, amount.longValue());
    } else {
      out.writeStringField(name, amount.toPlainString());
    }
  }

  /** Every byte of a body costs each insert, so the usual value is left out. */
  static void unless(JsonGenerator out, String name, Enum<?> value, Enum<?> usual)
      throws IOException {
    unlessNull(out, name, value.equals(usual) ? null : value);
  }

  static void unlessZero(JsonGenerator out, String name, BigDecimal amount) throws IOException {
    if (amount.signum() != 0) {
      amount(out, name, amount);
    }
  }

  static void unlessNever(JsonGenerator out, String name, long micros) throws IOException {
    if (micros != Micros.NEVER) {
      out.writeNumberField(name, micros);
    }
  }

  static void unlessNull(JsonGenerator out, String name, @Nullable Object text) throws IOException {
    if (text != null) {
      out.writeStringField(name, text.toString());
    }
  }

  /** Reads a body. If that fails, the error names the row. */
  static <T> T read(String body, Supplier<String> row, Function<Json, T> reader) {
    try (JsonParser in = FACTORY.createParser(body)) {
      in.nextToken();
      return reader.apply((Json) value(in));
    } catch (IOException | RuntimeException e) {
      throw new IllegalStateException("The stored " + row.get() + " is damaged", e);
    }
  }

  private static Object value(JsonParser in) throws IOException {
    if (in.currentToken() == JsonToken.START_OBJECT) {
      Json object = new Json();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        object.fields.put(name, value(in));
      }
      return object;
    }
    if (in.currentToken() == JsonToken.START_ARRAY) {
      List<Object> array = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        array.add(value(in));
      }
      return array;
    }
    return in.getText();
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  String text(String name) {
    return (String) requireNonNull(fields.get(name), name);
  }

  @Nullable String textOrNull(String name) {
    return (String) fields.get(name);
  }

  <E extends Enum<E>> E constant(String name, E usual) {
    return has(name) ? Enum.valueOf(usual.getDeclaringClass(), text(name)) : usual;
  }

  long number(String name, long otherwise) {
    return has(name) ? Long.parseLong(text(name)) : otherwise;
  }

  BigDecimal amountOrZero(String name) {
    return has(name) ? new BigDecimal(text(name)) : ZERO;
  }

  Json object(String name) {
    return (Json) requireNonNull(fields.get(name), name);
  }

  List<Json> objects(String name) {
    return ((List<?>) requireNonNull(fields.get(name), name))
        .stream().map(Json.class::cast).toList();
  }
}
