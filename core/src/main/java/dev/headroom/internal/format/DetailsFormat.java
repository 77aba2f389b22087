package dev.headroom.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.model.Bucket;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.spi.CounterRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A counter's details as one column, which is empty if it has none. */
public final class DetailsFormat {
  private DetailsFormat() {}

  public static String encode(Details details) {
    return details.equals(Details.NONE) ? "" : Json.write(out -> write(out, details));
  }

  private static void write(JsonGenerator out, Details details) throws IOException {
    write(out, details.state());
    Json.unlessZero(out, "withheld", details.inPausedLots());
    Json.unlessZero(out, "lapsedAt", details.lapsedAt());
    Json.tuples(
        out,
        "parts",
        details.parts(),
        (tuple, part) -> write(tuple, part, details.stock().lots().get(part.lapsesAt())));
    write(out, details.spared());
    Json.parts(out, "allocated", details.allocated());
    write(out, details.stock());
    if (details.overridden() != null) {
      Json.amount(out, "overriddenLimit", details.overridden().limit());
      out.writeStringField("overriddenSource", details.overridden().source().name());
    }
    if (details.bucket() != null) {
      write(out, details.bucket());
    }
  }

  public static Details decode(CounterRow row) {
    return row.details().isEmpty()
        ? Details.NONE
        : Json.read(
            row.details(), () -> Json.name("counter " + row.id(), row.id()), DetailsFormat::read);
  }

  /** Returns false if nothing of the counter is paused, without the cost of decoding. */
  public static boolean mayWithhold(CounterRow row) {
    return row.details().contains("\"paused\"") || row.details().contains("\"withheld\"");
  }

  private static Details read(Json body) {
    List<Part> parts = new ArrayList<>();
    Map<Long, LotInfo> lots = new HashMap<>();
    for (List<String> tuple : body.tuples("parts").toList()) {
      long key = Long.parseLong(tuple.get(0));
      if (tuple.size() > 2) {
        LotInfo lot =
            LotInfo.of(tuple.size() > 3 ? tuple.get(3) : null, key)
                .aged(Long.parseLong(tuple.get(2)))
                .pausing(tuple.size() > 4);
        key = lot.key();
        lots.put(key, lot);
      }
      parts.add(new Part(key, new BigDecimal(tuple.get(1))));
    }
    Details.Unswept unswept = null;
    if (body.has("unswept")) {
      Json then = body.object("unswept");
      unswept = new Details.Unswept(PageFormat.figures(then), then.amountOrZero("withheld"));
    }
    return new Details(
        parts,
        body.number("lapsedAt", 0),
        spared(body),
        body.has("refilledAt") ? bucket(body) : null,
        state(body),
        body.parts("allocated"),
        new Details.OfStock(lots, body.parts("heldCovers"), unswept),
        body.has("overriddenSource")
            ? new Details.Overridden(
                body.amountOrZero("overriddenLimit"),
                body.constant("overriddenSource", CounterRow.Source.CLEARED))
            : null);
  }

  private static void write(JsonGenerator out, Map<String, List<Part>> spared) throws IOException {
    Json.tuples(
        out,
        "sparedHolds",
        new TreeMap<>(spared).entrySet(),
        (tuple, hold) -> {
          tuple.writeString(hold.getKey());
          for (Part part : hold.getValue()) {
            tuple.writeNumber(part.lapsesAt());
            Json.amount(tuple, part.amount());
          }
        });
  }

  private static Map<String, List<Part>> spared(Json body) {
    Map<String, List<Part>> spared = new TreeMap<>();
    body.texts("spared").forEach(idInFormat2 -> spared.put(idInFormat2, List.of()));
    for (List<String> tuple : body.tuples("sparedHolds").toList()) {
      List<Part> parts = new ArrayList<>(1);
      for (int i = 1; i < tuple.size(); i += 2) {
        parts.add(new Part(Long.parseLong(tuple.get(i)), new BigDecimal(tuple.get(i + 1))));
      }
      spared.put(tuple.get(0), parts);
    }
    return spared;
  }

  /** The views read the first two elements of each part. */
  private static void write(JsonGenerator out, Part part, @Nullable LotInfo lot)
      throws IOException {
    out.writeNumber(lot == null ? part.lapsesAt() : lot.deadline());
    Json.amount(out, part.amount());
    if (lot != null) {
      out.writeNumber(lot.age());
      if (lot.name() != null) {
        out.writeString(lot.name());
      }
      if (lot.paused()) {
        out.writeBoolean(true);
      }
    }
  }

  private static void write(JsonGenerator out, Details.OfStock stock) throws IOException {
    Json.parts(out, "heldCovers", stock.heldCovers());
    Details.Unswept unswept = stock.unswept();
    if (unswept != null) {
      out.writeObjectFieldStart("unswept");
      Json.amount(out, "limit", unswept.figures().limit());
      Json.amount(out, "used", unswept.figures().used());
      Json.amount(out, "withheld", unswept.withheld());
      out.writeEndObject();
    }
  }

  /**
   * The SQL views recognize a paused counter by how its details begin, so that field comes first.
   */
  static void write(JsonGenerator out, State state) throws IOException {
    Json.flag(out, "paused", state.paused());
    Json.unlessZero(out, "latest", state.latest());
    Json.unlessZero(out, "lastAge", state.lastAge());
    Json.unlessZero(out, "undatedAge", state.undatedAge());
    Json.unlessZero(out, "firstDebt", state.firstDebt());
    Json.unlessZero(out, "nextDebt", state.nextDebt());
    Json.unlessZero(out, "owed", state.owed());
    Json.unlessZero(out, "changeRows", state.changeRows());
    Json.flag(out, "standIns", state.hasStandIns());
  }

  static State state(Json body) {
    return new State(
        body.has("paused"),
        body.number("latest", 0),
        body.number("lastAge", 0),
        body.number("undatedAge", 0),
        body.number("firstDebt", 0),
        body.number("nextDebt", 0),
        body.amountOrZero("owed"),
        body.number("changeRows", 0),
        body.has("standIns"));
  }

  private static void write(JsonGenerator out, Bucket bucket) throws IOException {
    out.writeNumberField("refilledAt", bucket.refilledAt());
    Json.amount(out, "gain", bucket.gain());
    Json.unlessNull(out, "zone", bucket.zone());
    Json.unlessZero(out, "rest", bucket.rest());
  }

  private static Bucket bucket(Json body) {
    return new Bucket(
        body.amountOrZero("gain"),
        body.textOrNull("zone"),
        body.number("refilledAt", 0),
        body.amountOrZero("rest"));
  }
}
