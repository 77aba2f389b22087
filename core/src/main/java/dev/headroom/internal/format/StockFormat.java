package dev.headroom.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Changes;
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
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * What an item keeps beside its row, because there may be any number of them; and a level's mark.
 */
public final class StockFormat {
  private static final long COUNTS = 0;
  private static final long DEBTS = 1;
  private static final long CHANGES = 2;
  private static final long STAND_INS = 3;

  private static final Pattern MARK =
      Pattern.compile("([0-9a-z]{1,8})\\.(-?[0-9a-z]{1,12})\\.([0-9a-z]{1,8})(\\.[0-9a-z]{1,7})?");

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

  public static LedgerKey changesKey(CounterId item, long number) {
    return new LedgerKey(LedgerKey.Kind.STOCK, item, CHANGES, number);
  }

  /** Requests with the same digest share a row. */
  public static LedgerKey standInsKey(CounterId item, String request) {
    long digest = UUID.nameUUIDFromBytes(request.getBytes(UTF_8)).getLeastSignificantBits();
    return new LedgerKey(LedgerKey.Kind.STOCK, item, STAND_INS, digest & Long.MAX_VALUE);
  }

  /** Returns whether only late counts read the row. */
  public static boolean isForCounts(LedgerKey key) {
    return key.position() == COUNTS || key.position() == CHANGES;
  }

  /** Returns whether the row is a list of {@link #debts}. */
  public static boolean isOfDebts(LedgerKey key) {
    return key.position() == DEBTS || key.position() == STAND_INS;
  }

  public static String encode(LotInfo lot) {
    return Json.write(out -> write(out, lot));
  }

  private static void write(JsonGenerator out, LotInfo lot) throws IOException {
    Json.unlessNull(out, "name", lot.name());
    Json.unlessNever(out, "deadline", lot.deadline());
    out.writeNumberField("age", lot.age());
    Json.flag(out, "paused", lot.paused());
  }

  public static LotInfo lot(LedgerRow row) {
    return Json.read(row, "record of a lot of", StockFormat::lot);
  }

  private static LotInfo lot(Json body) {
    return LotInfo.of(body.textOrNull("name"), body.number("deadline", Micros.NEVER))
        .aged(body.number("age", 0))
        .pausing(body.has("paused"));
  }

  public static String encodeDebts(Collection<Debt> debts) {
    return Json.write(page -> Json.objects(page, "debts", List.copyOf(debts), StockFormat::write));
  }

  private static void write(JsonGenerator out, Debt debt) throws IOException {
    out.writeNumberField("n", debt.number());
    out.writeStringField("id", debt.request());
    Json.flag(out, "held", debt.held());
    Json.unlessZero(out, "owed", debt.owed());
    Json.parts(out, "covers", debt.covers());
    Json.unlessZero(out, "movedTo", debt.movedTo());
  }

  public static List<Debt> debts(LedgerRow row) {
    return Json.read(row, "record of a page of debts of", StockFormat::debts);
  }

  private static List<Debt> debts(Json body) {
    return body.objectsOrNone("debts")
        .map(
            debt ->
                new Debt(
                    Long.parseLong(debt.text("n")),
                    debt.has("held"),
                    debt.text("id"),
                    debt.amountOrZero("owed"),
                    debt.parts("covers"),
                    debt.number("movedTo", 0)))
        .toList();
  }

  public static String encode(Changes changes) {
    return Json.write(
        body -> {
          Json.objects(body, "debts", changes.claims(), StockFormat::write);
          Json.objects(body, "lots", changes.lots(), StockFormat::write);
        });
  }

  public static Changes changes(LedgerRow row) {
    return Json.read(
        row,
        "record of changes of",
        body ->
            new Changes(debts(body), body.objectsOrNone("lots").map(StockFormat::lot).toList()));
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
                  out.writeStringField("moment", encode(count.moment()));
                  Json.amount(out, "counted", count.counted());
                  Json.unlessZero(out, "held", count.held());
                  Json.unlessZero(out, "difference", count.difference());
                }));
  }

  public static List<Count> counts(LedgerRow row) {
    return Json.read(
        row,
        "record of a count of",
        body ->
            body.objects("counts").stream()
                .map(
                    count ->
                        new Count(
                            count.number("lot", 0),
                            mark(count.text("moment")),
                            count.amountOrZero("counted"),
                            count.amountOrZero("held"),
                            count.amountOrZero("difference")))
                .toList());
  }

  /** Reads a row of any of these kinds. */
  public static Object read(LedgerRow row) {
    long kind = row.key().position();
    return isOfDebts(row.key())
        ? debts(row)
        : kind == COUNTS ? counts(row) : kind == CHANGES ? changes(row) : lot(row);
  }

  private static String encode(LevelMark mark) {
    return LongStream.of(mark.version(), mark.at(), mark.recounts())
        .mapToObj(number -> Long.toString(number, Character.MAX_RADIX))
        .collect(Collectors.joining("."));
  }

  /** Returns a mark for the caller's hands, which is valid for this item alone. */
  public static String encode(LevelMark mark, CounterId item) {
    return encode(mark) + checkOf(item);
  }

  private static String checkOf(CounterId item) {
    return "."
        + Integer.toUnsignedString(
            (item.tenant() + "/" + item.text()).hashCode(), Character.MAX_RADIX);
  }

  /** Returns whether a caller's mark was given for this item, in this tenant. */
  public static boolean isMarkOf(String text, CounterId item) {
    return text.endsWith(checkOf(item));
  }

  /** Reads a mark, which may have been in the caller's hands. */
  public static LevelMark mark(String text) {
    Matcher numbers = MARK.matcher(text);
    if (!numbers.matches()) {
      throw new IllegalArgumentException("The mark of a level must be as Headroom gave it");
    }
    return new LevelMark(
        Long.parseLong(numbers.group(1), Character.MAX_RADIX),
        Long.parseLong(numbers.group(2), Character.MAX_RADIX),
        Long.parseLong(numbers.group(3), Character.MAX_RADIX));
  }
}
