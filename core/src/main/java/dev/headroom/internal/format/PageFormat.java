package dev.headroom.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.Operation;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Page;
import dev.headroom.internal.model.Trace;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A page of history as one row. */
public final class PageFormat {
  private PageFormat() {}

  public static LedgerRow.OfHistory encode(CounterId counter, Page page, long token) {
    String body =
        Json.write(
            out -> {
              Json.amount(out, "limit", page.limit());
              Json.amount(out, "used", page.used());
              Json.parts(out, "parts", page.parts());
              Json.unlessZero(out, "floor", page.rowState().floor());
              Json.flag(out, "overridden", page.rowState().overridden());
              Json.unlessZero(out, "resets", page.rowState().resets());
              Json.unlessZero(out, "withheld", page.rowState().withheld());
              DetailsFormat.write(out, page.rowState().state());
              Json.objects(out, "entries", page.entries(), PageFormat::write);
            });
    return new LedgerRow.OfHistory(counter, page.position(), token, page.at(), body);
  }

  static void write(JsonGenerator out, Entry entry) throws IOException {
    Json.unless(out, "op", entry.operation(), Operation.DEDUCT);
    out.writeStringField("id", entry.requestId());
    Json.unlessNull(out, "original", entry.original());
    Json.unlessZero(out, "moved", entry.usedChange());
    Json.unlessZero(out, "added", entry.limitChange());
    Json.unlessNever(out, "due", entry.due());
    Json.parts(out, "returned", entry.returned());
    Json.unlessNull(out, "note", entry.note());
    Json.unlessZero(out, "call", entry.call());
    Json.unlessNever(out, "since", entry.since());
    write(out, entry.trace());
    if (entry.operation() == Operation.REPAIR) {
      write(
          out, "mended", entry.detail() instanceof Entry.Corrected by ? by.change() : Figures.NONE);
    } else if (entry.detail() instanceof Entry.Counted counted) {
      write(out, counted);
    } else if (entry.detail() instanceof Entry.OfLots asked) {
      Json.tuples(
          out,
          "askedOf",
          asked.lots().entrySet(),
          (pair, lot) -> {
            pair.writeString(lot.getKey());
            Json.amount(pair, lot.getValue());
          });
      Json.texts(out, "arrivals", asked.arrivals().stream().map(String::valueOf).toList());
      Json.parts(out, "left", asked.left());
    } else if (entry.detail() instanceof Entry.Named) {
      out.writeBooleanField("named", true);
    }
  }

  private static void write(JsonGenerator out, Entry.Counted counted) throws IOException {
    if (counted.from() != null) {
      write(out, "countedFrom", counted.from());
    }
    Json.unlessZero(out, "count", counted.number());
    Json.unlessNever(out, "countedAt", counted.at());

    if (counted.onHand() != null) {
      Json.amount(out, "counted", counted.onHand());
    }
  }

  static void write(JsonGenerator out, Trace trace) throws IOException {
    Json.tuples(
        out,
        "lots",
        trace.lots(),
        (tuple, units) -> {
          tuple.writeNumber(units.expiresAt().map(Micros::of).orElse(Micros.NEVER));
          Json.amount(tuple, units.amount());
          if (units.lotName().isPresent()) {
            tuple.writeString(units.lotName().get());
          }
        });
    Json.unlessZero(out, "owed", trace.owed());
    Json.parts(out, "held", trace.held());
    Json.unlessZero(out, "withheld", trace.withheld());
    Json.flag(out, "paused", trace.paused());
  }

  static Trace trace(Json owner) {
    return new Trace(
        owner
            .tuples("lots")
            .map(
                tuple ->
                    new Units(
                        tuple.stream().skip(2).findFirst(),
                        Micros.unlessNever(Long.parseLong(tuple.get(0))),
                        new BigDecimal(tuple.get(1))))
            .toList(),
        owner.amountOrZero("owed"),
        owner.parts("held"),
        owner.amountOrZero("withheld"),
        owner.has("paused"));
  }

  private static void write(JsonGenerator out, String name, Figures figures) throws IOException {
    out.writeObjectFieldStart(name);
    Json.amount(out, "limit", figures.limit());
    Json.amount(out, "used", figures.used());
    out.writeEndObject();
  }

  public static Page decode(LedgerRow.OfHistory row) {
    return Json.read(
        row,
        "history of",
        page ->
            new Page(
                row.position(),
                row.writtenAt(),
                page.amountOrZero("limit"),
                page.amountOrZero("used"),
                page.objects("entries", PageFormat::entry),
                page.parts("parts"),
                new Page.RowState(
                    page.amountOrZero("floor"),
                    page.has("overridden"),
                    page.number("resets", 0),
                    page.amountOrZero("withheld"),
                    DetailsFormat.state(page))));
  }

  static Entry entry(Json entry) {
    Figures stored = new Figures(entry.amountOrZero("added"), entry.amountOrZero("moved"));
    boolean isOldRepair = isOldRepair(entry);
    Figures change = isOldRepair ? Figures.NONE : stored;
    return new Entry(
        new Entry.Cause(
            entry.constant("op", Operation.DEDUCT),
            entry.text("id"),
            entry.textOrNull("original"),
            entry.textOrNull("note"),
            (int) entry.number("call", 0)),
        change.used(),
        change.limit(),
        entry.number("due", Micros.NEVER),
        entry.parts("returned"),
        isOldRepair ? new Entry.Corrected(stored) : detail(entry),
        trace(entry));
  }

  /** Format 2 stored what a repair took back as if it were a movement. */
  static boolean isOldRepair(Json entry) {
    return Operation.REPAIR.name().equals(entry.textOrNull("op")) && !entry.has("mended");
  }

  private static Entry.@Nullable Detail detail(Json entry) {
    if (entry.has("mended")) {
      Figures change = figures(entry.object("mended"));
      return change.equals(Figures.NONE) ? null : new Entry.Corrected(change);
    }
    if (entry.has("countedFrom") || entry.has("count")) {
      return new Entry.Counted(
          entry.has("countedFrom") ? figures(entry.object("countedFrom")) : null,
          entry.number("count", 0),
          entry.number("countedAt", Micros.NEVER),
          entry.has("counted") ? entry.amountOrZero("counted") : null,
          entry.number("since", Micros.NEVER));
    }
    if (entry.has("since")) {
      return new Entry.Withdrawn(entry.number("since", 0));
    }
    if (entry.has("askedOf") || entry.has("arrivals") || entry.has("left")) {
      Map<String, BigDecimal> lots = new TreeMap<>();
      entry.tuples("askedOf").forEach(pair -> lots.put(pair.get(0), new BigDecimal(pair.get(1))));
      return new Entry.OfLots(
          lots, entry.texts("arrivals").stream().map(Long::valueOf).toList(), entry.parts("left"));
    }
    return entry.has("named") ? new Entry.Named() : null;
  }

  static Figures figures(Json figures) {
    return new Figures(figures.amountOrZero("limit"), figures.amountOrZero("used"));
  }
}
