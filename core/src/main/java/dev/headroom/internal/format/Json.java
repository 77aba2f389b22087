package dev.headroom.internal.format;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.TenantNames;
import dev.headroom.internal.Texts;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RowId;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One parsed object of a stored body. The static methods write bodies. */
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

  static void amount(JsonGenerator out, String name, BigDecimal amount) throws IOException {
    out.writeFieldName(name);
    amount(out, amount);
  }

  /** A database would read a long or fractional JSON number as a double, so those are strings. */
  static void amount(JsonGenerator out, BigDecimal amount) throws IOException {
    if (amount.scale() == 0 && amount.precision() <= LONG_DIGITS) {
      out.writeNumber(amount.longValue());
    } else {
      out.writeString(amount.toPlainString());
    }
  }

  /** Every byte of a body slows its insert, so the usual value is left out. */
  static void unless(JsonGenerator out, String name, Enum<?> value, Enum<?> usual)
      throws IOException {
    unlessNull(out, name, value.equals(usual) ? null : value);
  }

  static void unlessZero(JsonGenerator out, String name, BigDecimal amount) throws IOException {
    if (amount.signum() != 0) {
      amount(out, name, amount);
    }
  }

  static void unlessZero(JsonGenerator out, String name, long number) throws IOException {
    if (number != 0) {
      out.writeNumberField(name, number);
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

  /** Each part is a pair of its time and its amount. */
  static void parts(JsonGenerator out, String name, List<Part> parts) throws IOException {
    tuples(
        out,
        name,
        parts,
        (pair, part) -> {
          pair.writeNumber(part.lapsesAt());
          amount(pair, part.amount());
        });
  }

  /** Writes each value as an array, which is shorter than an object. */
  static <T> void tuples(JsonGenerator out, String name, Collection<T> values, FieldsOf<T> elements)
      throws IOException {
    if (!values.isEmpty()) {
      out.writeArrayFieldStart(name);
      for (T value : values) {
        out.writeStartArray();
        elements.writeTo(out, value);
        out.writeEndArray();
      }
      out.writeEndArray();
    }
  }

  static void flag(JsonGenerator out, String name, boolean value) throws IOException {
    if (value) {
      out.writeBooleanField(name, true);
    }
  }

  static void texts(JsonGenerator out, String name, List<String> texts) throws IOException {
    if (!texts.isEmpty()) {
      out.writeFieldName(name);
      out.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }
  }

  interface FieldsOf<T> {
    void writeTo(JsonGenerator out, T value) throws IOException;
  }

  static <T> void objects(JsonGenerator out, String name, List<T> values, FieldsOf<T> fields)
      throws IOException {
    out.writeArrayFieldStart(name);
    for (T value : values) {
      out.writeStartObject();
      fields.writeTo(out, value);
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  static <T> void objectsUnlessEmpty(
      JsonGenerator out, String name, List<T> values, FieldsOf<T> fields) throws IOException {
    if (!values.isEmpty()) {
      objects(out, name, values, fields);
    }
  }

  /** Reads a row. An error names it by the label and its subject. */
  static <T> T read(LedgerRow row, String label, Function<Json, T> reader) {
    return read(
        row.body(), () -> name(label + " " + row.key().subject(), row.key().subject()), reader);
  }

  /** Adds the tenant to the name of a row, unless it is the default one. */
  static String name(String row, RowId subject) {
    return row
        + TenantNames.given(subject.tenant()).map(name -> " of tenant '" + name + "'").orElse("");
  }

  /** Reads a body, or throws {@link Damage} with the name of its row. */
  static <T> T read(String body, Supplier<String> row, Function<Json, T> reader) {
    try (JsonParser in = FACTORY.createParser(body)) {
      in.nextToken();
      return reader.apply((Json) value(in));
    } catch (IOException | RuntimeException e) {
      throw new Damage(Texts.oneLine(row.get()), e);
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

  @Nullable Json objectOrNull(String name) {
    return (Json) fields.get(name);
  }

  List<Json> objects(String name) {
    return ((List<?>) requireNonNull(fields.get(name), name))
        .stream().map(Json.class::cast).toList();
  }

  <T> List<T> objects(String name, Function<Json, T> reader) {
    return objects(name).stream().map(reader).toList();
  }

  Stream<Json> objectsOrNone(String name) {
    return array(name).map(Json.class::cast);
  }

  List<String> texts(String name) {
    return array(name).map(String.class::cast).toList();
  }

  @SuppressWarnings("unchecked") // Anything else fails as damage, when it is used.
  Stream<List<String>> tuples(String name) {
    return array(name).map(tuple -> (List<String>) tuple);
  }

  List<Part> parts(String name) {
    return has(name)
        ? tuples(name)
            .map(pair -> new Part(Long.parseLong(pair.get(0)), new BigDecimal(pair.get(1))))
            .toList()
        : List.of();
  }

  private Stream<?> array(String name) {
    return ((List<?>) fields.getOrDefault(name, List.of())).stream();
  }
}
