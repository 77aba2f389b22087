package dev.headroom.internal.format;

import static java.math.BigDecimal.ZERO;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Erased;
import dev.headroom.internal.model.FirstCall;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.StepReceipt;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import dev.headroom.spi.RequestId;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request as one row. The ledger is the table that grows, and every column slows each insert, so
 * all but the id and the time is in the body. Each counter has one line there, with all that the
 * request knows of it.
 */
public final class RequestFormat {
  /** About what one line adds to a body. */
  public static final int BYTES_PER_LINE = 100;

  private RequestFormat() {}

  private static final class Line {
    final boolean named;
    @Nullable Charge asked;
    @Nullable Charge stands;
    @Nullable Charge captured;
    @Nullable Charge kept;
    Verdict.@Nullable Effect first;
    Verdict.@Nullable Effect closing;

    Line(boolean named) {
      this.named = named;
    }
  }

  /** Equal requests give equal bodies, and the token is near the start of each. */
  public static LedgerRow.OfRequest encode(RequestId id, Request request) {
    return new LedgerRow.OfRequest(id, request.writtenAt(), Json.write(out -> write(out, request)));
  }

  private static void write(JsonGenerator out, Request request) throws IOException {
    Map<CounterId, Line> lines = new TreeMap<>();
    request.verdict().effects().forEach(effect -> line(lines, effect).first = effect);
    request.asked().forEach(charge -> line(lines, charge).asked = charge);
    write(out, request.verdict());
    Json.unless(out, "op", request.operation(), Operation.DEDUCT);
    Json.unless(out, "state", request.state(), RequestState.APPLIED);
    Json.unlessNull(out, "original", request.call().original());
    Json.texts(out, "terms", request.call().terms());
    Json.unlessNull(out, "note", request.call().note());
    Json.unlessNever(out, "deadline", request.deadline());
    if (request.createdAt() != request.writtenAt()) {
      out.writeNumberField("createdAt", request.createdAt());
    }
    if (request.updatedAt() != request.writtenAt()) {
      out.writeNumberField("updatedAt", request.updatedAt());
    }
    if (request.updatedBy() != request.verdict().token()) {
      out.writeNumberField("updatedBy", request.updatedBy());
    }
    Json.flag(out, "emptyRow", request.hasEmptyRow());
    if (request.call().forgotten()) {
      out.writeBooleanField("forgotten", true);
      if (!request.call().erased().equals(Erased.UNKNOWN)) {
        List<String> digests = request.call().erased().digests();
        out.writeFieldName("erased");
        out.writeArray(digests.toArray(String[]::new), 0, digests.size());
      }
    }
    if (!request.charges().equals(request.asked())) {
      out.writeBooleanField("differs", true);
      request.charges().forEach(charge -> line(lines, charge).stands = charge);
    }
    request.captured().forEach(charge -> line(lines, charge).captured = charge);
    Request.Closing closing = request.closing();
    if (closing != null) {
      closing.kept().forEach(charge -> line(lines, charge).kept = charge);
      closing.verdict().effects().forEach(effect -> line(lines, effect).closing = effect);
      out.writeObjectFieldStart("closing");
      write(out, closing.verdict());
      out.writeStringField("op", closing.step().name());
      out.writeBooleanField("whole", closing.whole());
      Json.texts(out, "erased", closing.erased().digests());
      out.writeEndObject();
    }
    Json.objectsUnlessEmpty(out, "handed", request.receipts(), RequestFormat::write);
    write(out, lines);
  }

  private static void write(JsonGenerator out, StepReceipt step) throws IOException {
    Map<CounterId, Line> lines = new TreeMap<>();
    step.verdict().effects().forEach(effect -> line(lines, effect).first = effect);
    step.lines().forEach(charge -> line(lines, charge).asked = charge);
    write(out, step.verdict());
    out.writeStringField("op", step.operation().name());
    out.writeNumberField("at", step.at());
    Json.texts(out, "erased", step.erased().digests());
    write(out, lines);
  }

  private static void write(JsonGenerator out, Map<CounterId, Line> lines) throws IOException {
    out.writeArrayFieldStart("lines");
    for (Map.Entry<CounterId, Line> each : lines.entrySet()) {
      write(out, each.getKey(), each.getValue());
    }
    out.writeEndArray();
  }

  private static Line line(Map<CounterId, Line> lines, Charge charge) {
    return line(lines, charge.counter(), charge.named());
  }

  private static Line line(Map<CounterId, Line> lines, Verdict.Effect effect) {
    return line(lines, effect.counter(), effect.named());
  }

  private static Line line(Map<CounterId, Line> lines, CounterId counter, boolean named) {
    return lines.computeIfAbsent(counter, c -> new Line(named));
  }

  private static void write(JsonGenerator out, Verdict verdict) throws IOException {
    out.writeNumberField("token", verdict.token());
    Json.unlessNull(out, "reason", verdict.reason());
    Json.unlessNever(out, "until", verdict.deadline());
    Json.flag(out, "early", verdict.early());
  }

  private static void write(JsonGenerator out, CounterId counter, Line line) throws IOException {
    out.writeStartObject();
    write(out, counter, line.named);
    write(out, "asked", line.asked);
    if (line.stands != null) {
      write(out, line.stands);
    }
    if (line.captured != null) {
      out.writeObjectFieldStart("captured");
      write(out, line.captured);
      out.writeEndObject();
    }
    write(out, "kept", line.kept);
    if (line.first != null) {
      write(out, line.first, line.asked == null ? ZERO : line.asked.amount());
    }
    if (line.closing != null) {
      out.writeObjectFieldStart("closing");
      write(out, line.closing, ZERO);
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  private static void write(JsonGenerator out, Charge standing) throws IOException {
    write(out, "stands", standing);
    Json.parts(out, "parts", standing.parts());
    Json.unlessZero(out, "resets", standing.resets());
  }

  private static void write(JsonGenerator out, String name, @Nullable Charge charge)
      throws IOException {
    if (charge != null) {
      Json.amount(out, name, charge.amount());
      if (!charge.lots().isEmpty()) {
        Json.tuples(
            out,
            name + "Of",
            charge.lots().entrySet(),
            (tuple, lot) -> {
              tuple.writeString(lot.getKey());
              Json.amount(tuple, lot.getValue());
            });
      }
    }
  }

  private static Map<String, BigDecimal> lots(Json line, String name) {
    if (!line.has(name)) {
      return Map.of();
    }
    Map<String, BigDecimal> lots = new TreeMap<>();
    line.tuples(name).forEach(lot -> lots.put(lot.get(0), new BigDecimal(lot.get(1))));
    return lots;
  }

  static void write(JsonGenerator out, Verdict.Effect effect, BigDecimal asked) throws IOException {
    if (effect.usedChange().compareTo(asked) != 0) {
      Json.amount(out, "moved", effect.usedChange());
    }
    Json.unlessZero(out, "added", effect.limitChange());
    if (!effect.lacksBalance()) {
      Json.amount(out, "used", effect.used());
      Json.amount(out, "limit", effect.limit());
    }
    Json.unlessNever(out, "resetsAt", effect.resetsAt());
    Json.unlessZero(out, "page", Math.abs(effect.page()));
    PageFormat.write(out, effect.trace());
  }

  /** Returns false if the request is certainly no open hold. It does not parse the row. */
  public static boolean mayBeHeld(LedgerRow.OfRequest row) {
    return row.body().contains(RequestState.HELD.name());
  }

  public static Request decode(LedgerRow.OfRequest row) {
    return Json.read(row.body(), () -> "request '" + row.id() + "'", body -> read(body, row));
  }

  private static Request read(Json body, LedgerRow.OfRequest row) {
    String tenant = row.id().tenant();
    Map<CounterId, Json> lines = lines(body, tenant);
    List<Charge> asked = charges(lines, "asked");
    Request.Closing closing = null;
    if (body.has("closing")) {
      Json step = body.object("closing");
      closing =
          new Request.Closing(
              Operation.valueOf(step.text("op")),
              charges(lines, "kept"),
              Boolean.parseBoolean(step.text("whole")),
              verdict(step, lines, line -> line.objectOrNull("closing")),
              erased(step));
    }
    return new Request(
        new FirstCall(
            body.constant("op", Operation.DEDUCT),
            body.textOrNull("original"),
            asked,
            body.texts("terms"),
            body.textOrNull("note"),
            body.has("forgotten"),
            erased(body)),
        firstVerdict(body, lines),
        body.constant("state", RequestState.APPLIED),
        body.has("differs")
            ? each(lines, line -> line.has("stands") ? line : null, RequestFormat::standing)
            : asked,
        each(lines, line -> line.objectOrNull("captured"), RequestFormat::standing),
        body.number("deadline", Micros.NEVER),
        closing,
        new Request.Bookkeeping(
            body.number("createdAt", row.writtenAt()),
            body.number("updatedAt", row.writtenAt()),
            body.number("updatedBy", body.number("token", 0)),
            body.objectsOrNone("handed").map(step -> receipt(step, tenant)).toList(),
            body.has("emptyRow")));
  }

  private static StepReceipt receipt(Json step, String tenant) {
    Map<CounterId, Json> lines = lines(step, tenant);
    return new StepReceipt(
        Operation.valueOf(step.text("op")),
        charges(lines, "asked"),
        firstVerdict(step, lines),
        step.number("at", 0),
        erased(step));
  }

  private static Erased erased(Json owner) {
    if (owner.has("erased")) {
      return new Erased(owner.texts("erased"));
    }
    return owner.has("forgotten") ? Erased.UNKNOWN : Erased.NONE;
  }

  private static Map<CounterId, Json> lines(Json owner, String tenant) {
    Map<CounterId, Json> lines = new LinkedHashMap<>();
    for (Json line : owner.objects("lines")) {
      lines.put(counter(tenant, line), line);
    }
    return lines;
  }

  private static Verdict firstVerdict(Json owner, Map<CounterId, Json> lines) {
    return verdict(owner, lines, line -> line.has("used") || line.has("page") ? line : null);
  }

  private static List<Charge> charges(Map<CounterId, Json> lines, String name) {
    return each(
        lines,
        line -> line.has(name) ? line : null,
        (counter, named, line) ->
            new Charge(
                counter, line.amountOrZero(name), named, List.of(), 0, lots(line, name + "Of")));
  }

  private static Charge standing(CounterId counter, boolean named, Json stands) {
    return new Charge(
        counter,
        stands.amountOrZero("stands"),
        named,
        stands.parts("parts"),
        stands.number("resets", 0),
        lots(stands, "standsOf"));
  }

  private interface LineReader<T> {
    T read(CounterId counter, boolean named, Json part);
  }

  /** Reads one part of each line, and skips the lines for which there is none. */
  private static <T> List<T> each(
      Map<CounterId, Json> lines, Function<Json, @Nullable Json> partOf, LineReader<T> reader) {
    List<T> values = new ArrayList<>(lines.size());
    lines.forEach(
        (counter, line) -> {
          Json part = partOf.apply(line);
          if (part != null) {
            values.add(reader.read(counter, line.has("named"), part));
          }
        });
    return values;
  }

  private static Verdict verdict(
      Json verdict, Map<CounterId, Json> lines, Function<Json, @Nullable Json> effectOf) {
    return new Verdict(
        verdict.has("reason") ? Reason.valueOf(verdict.text("reason")) : null,
        each(lines, effectOf, RequestFormat::effect),
        verdict.number("until", Micros.NEVER),
        verdict.has("early"),
        verdict.number("token", 0));
  }

  static Verdict.Effect effect(CounterId counter, boolean named, Json effect) {
    return new Verdict.Effect(
        counter,
        named,
        effect.amountOrZero(effect.has("moved") ? "moved" : "asked"),
        effect.amountOrZero("added"),
        effect.amountOrZero("limit"),
        effect.amountOrZero("used"),
        effect.number("resetsAt", Micros.NEVER),
        effect.number("page", 0) * (effect.has("used") ? 1 : -1),
        PageFormat.trace(effect));
  }

  static void write(JsonGenerator out, CounterId counter, boolean named) throws IOException {
    out.writeStringField("counter", counter.text());
    Json.unlessNull(out, "zone", counter.zone());
    Json.flag(out, "named", named);
  }

  static CounterId counter(String tenant, Json line) {
    return new CounterId(tenant, line.text("counter"), line.textOrNull("zone"));
  }
}
