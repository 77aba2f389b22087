package dev.headroom.internal.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Damage;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.LedgerKey;
import dev.headroom.spi.LedgerRow;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an item keeps beside its row, because there may be any number of them; and a level's mark.
 */
public final class StockFormat {
  private static final long COUNTS = 0;
  private static final long DEBTS = 1;

  private StockFormat() {}

  public static LedgerKey countKey(CounterId item, long number) {
    return new LedgerKey(LedgerKey.Kind.STOCK, item, COUNTS, number);
  }

  public static LedgerKey debtsKey(CounterId item, long page) {
    return new LedgerKey(LedgerKey.Kind.STOCK, item, DEBTS, page);
  }

  public static LedgerKey lotKey(CounterId item, long key) {
    return new LedgerKey(LedgerKey.Kind.STOCK, item, key, 0);
  }

  public static boolean isOfCounts(LedgerKey key) {
    return key.position() == COUNTS;
  }

  public static boolean isOfDebts(LedgerKey key) {
    return key.position() == DEBTS;
  }

  public static String encode(LotInfo lot) {
    return Json.write(
        out -> {
          Json.unlessNull(out, "name", lot.name());
          Json.unlessNever(out, "deadline", lot.deadline());
          out.writeNumberField("age", lot.age());
          Json.flag(out, "paused", lot.paused());
        });
  }

  public static LotInfo lot(LedgerRow row) {
    return Json.read(
        row,
        "record of a lot of",
        body ->
            new LotInfo(
                row.key().position(),
                body.textOrNull("name"),
                body.number("deadline", Micros.NEVER),
                body.number("age", 0),
                body.has("paused")));
  }

  public static String encodeDebts(Collection<Debt> debts) {
    return Json.write(
        page ->
            Json.objects(
                page,
                "debts",
                List.copyOf(debts),
                (out, debt) -> {
                  out.writeNumberField("n", debt.number());
                  out.writeStringField("id", debt.request());
                  Json.flag(out, "held", debt.held());
                  Json.unlessZero(out, "owed", debt.owed());
                  Json.parts(out, "covers", debt.covers());
                }));
  }

  public static List<Debt> debts(LedgerRow row) {
    return Json.read(
        row, "record of a page of debts of", page -> page.objects("debts", StockFormat::debt));
  }

  private static Debt debt(Json debt) {
    return new Debt(
        Long.parseLong(debt.text("n")),
        debt.has("held"),
        debt.text("id"),
        debt.amountOrZero("owed"),
        debt.parts("covers"));
  }

  public static String encodeCounts(List<Count> counts) {
    return Json.write(
        body ->
            Json.objects(
                body,
                "counts",
                counts,
                (out, count) -> {
                  Json.unlessZero(out, "lot", count.lot());
                  write(out, count.moment());
                  Json.parts(out, "change", count.change());
                  Json.unlessZero(out, "deadlineWas", count.deadlineWas());
                }));
  }

  public static List<Count> counts(LedgerRow row) {
    return Json.read(
        row, "record of a count of", body -> body.objects("counts", StockFormat::count));
  }

  private static Count count(Json count) {
    return new Count(
        count.number("lot", 0),
        moment(count),
        count.parts("change"),
        count.number("deadlineWas", 0));
  }

  /** Reads any of the three. */
  public static Object read(LedgerRow row) {
    return isOfCounts(row.key()) ? counts(row) : isOfDebts(row.key()) ? debts(row) : lot(row);
  }

  public static String encode(LevelMark mark) {
    return Json.write(
        out -> {
          write(out, mark.moment());
          Json.unlessZero(out, "recounts", mark.recounts());
          Json.unlessZero(out, "expired", mark.expired());
          Json.unlessZero(out, "latest", mark.latest());
          Json.parts(out, "free", mark.free());
          Json.parts(out, "held", mark.held());
          Json.unlessZero(out, "owed", mark.owed());
          Json.unlessZero(out, "firstDebt", mark.firstDebt());
        });
  }

  /** Reads a mark, which has been in the caller's hands. */
  public static LevelMark mark(String text) {
    return Damage.ignoring(
            () ->
                Json.read(
                    text,
                    () -> "mark",
                    body ->
                        new LevelMark(
                            moment(body),
                            body.number("recounts", 0),
                            Amounts.plain(body.amountOrZero("expired")),
                            body.number("latest", 0),
                            body.parts("free"),
                            body.parts("held"),
                            Amounts.plain(body.amountOrZero("owed")),
                            body.number("firstDebt", 0))))
        .filter(StockFormat::isSound)
        .orElseThrow(
            () -> new IllegalArgumentException("The mark of a level must be as Headroom gave it"));
  }

  private static boolean isSound(LevelMark mark) {
    return mark.recounts() >= 0
        && mark.firstDebt() >= 0
        && mark.latest() <= Micros.of(Micros.LATEST)
        && Stream.concat(mark.free().stream(), mark.held().stream())
            .allMatch(part -> part.amount().signum() > 0 && !LotInfo.isDebt(part.lapsesAt()));
  }

  private static void write(JsonGenerator out, LevelMark.Moment moment) throws IOException {
    out.writeNumberField("version", moment.version());
    out.writeNumberField("at", moment.at());
  }

  private static LevelMark.Moment moment(Json body) {
    return new LevelMark.Moment(
        Long.parseLong(body.text("version")), Long.parseLong(body.text("at")));
  }
}
