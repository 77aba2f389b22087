package dev.headroom.contract;

import static java.math.BigDecimal.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.StockLevel;
import dev.headroom.Transfer;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A call that must be refused at once, with words that name the field and its bound. */
public record BadInput(
    String name, Function<Headroom, ?> call, Class<? extends Exception> error, List<String> words) {
  private static final Counter STOCK = Topic.SHOES;
  private static final Counter LIMIT = Topic.DAILY;
  private static final Counter LOT = STOCK.lot("B17");
  private static final Line ONE = STOCK.line(1);
  private static final Duration TTL = Topic.TTL;

  /** 86 characters, which are 258 bytes. */
  private static final String LONG = "가".repeat(86);

  /** Asserts that the instance refuses every kind of invalid input. */
  public static void assertAllRefusedBy(Headroom headroom) {
    for (BadInput input :
        Stream.of(ofEveryCall(), ofWindows(), ofMultiples(), ofRefills(), ofStock())
            .flatMap(List::stream)
            .toList()) {
      assertThat(catchThrowable(() -> input.call.apply(headroom)))
          .as(input.name)
          .isInstanceOf(input.error)
          .hasMessageContainingAll(input.words.toArray(String[]::new));
    }
  }

  private static List<BadInput> ofEveryCall() {
    Line largest = STOCK.line(new BigDecimal("99999999999999999999"));
    List<Line> tooMany = Collections.nCopies(5_001, ONE);
    return List.of(
        missing("requestId", h -> h.deduct(null, ONE)),
        missing("requestId", h -> h.cancel(null)),
        missing("requestId", h -> h.request(null)),
        missing("refundId", h -> h.refund(null, "id", ONE)),
        missing("line", h -> h.deduct("id", (Line) null)),
        missing("lines", h -> h.confirm("id", (List<Line>) null)),
        missing("lines", h -> h.restock("id", Arrays.asList(ONE, null))),
        missing("amount", h -> STOCK.line(null)),
        missing("ttl", h -> h.reserve("id", null, ONE)),
        missing("limit", h -> h.setLimit("id", LIMIT, null)),
        missing("counter", h -> h.balance(null)),
        missing("tenant", h -> h.tenant(null)),
        illegal("empty id", h -> h.deduct("", ONE), "requestId", "255"),
        illegal("long id", h -> h.release(LONG), "requestId", "255"),
        illegal("long change id", h -> h.adjust(LONG, "id", ONE), "changeId", "255"),
        illegal("half a character", h -> h.deduct("\ud83d", ONE), "requestId", "surrogate"),
        illegal("refund of itself", h -> h.refund("id", "id", ONE), "refundId"),
        illegal("empty key", h -> Topic.WAREHOUSE.counter(""), "key", "255"),
        illegal("long key", h -> Topic.WAREHOUSE.counter("k".repeat(256)), "key", "255"),
        illegal("long name", h -> Limit.named(LONG), "name", "255"),
        illegal("empty tenant", h -> h.tenant(""), "tenant", "255"),
        illegal("negative amount", h -> STOCK.line(-1), "amount", "0"),
        illegal("negative limit", h -> h.setLimit("id", LIMIT, -1), "limit", "0"),
        illegal("9 decimals", h -> STOCK.line(new BigDecimal("1E-9")), "amount", "8"),
        illegal("21 digits", h -> STOCK.line(new BigDecimal("1E+20")), "amount", "20"),
        illegal("21 digits summed", h -> h.deduct("id", List.of(largest, ONE)), "amount", "20"),
        illegal("no lines", h -> h.deduct("id", List.of()), "lines", "1"),
        illegal("no lines to confirm", h -> h.confirm("id", List.of()), "lines", "1"),
        illegal("5,001 lines", h -> h.reserve("id", TTL, tooMany), "lines", "5,000"),
        illegal("5,001 lines to check", h -> h.check(tooMany), "lines", "5,000"),
        illegal("no ttl", h -> h.reserve("id", Duration.ZERO, ONE), "ttl"),
        illegal("endless ttl", h -> h.extend("id", Duration.ofSeconds(Long.MAX_VALUE)), "ttl"),
        illegal("a lot of a limit", h -> LIMIT.lot("B17"), "lot", "Stock"),
        illegal("a lot of a lot", h -> LOT.lot("B18"), "lot", "item"),
        illegal("empty lot", h -> STOCK.lot(""), "lot", "255"),
        illegal("long lot", h -> STOCK.lot(LONG), "lot", "255"),
        missing("lot", h -> STOCK.lot(null)),
        illegal("writeOff of a limit", h -> h.writeOff("id", LIMIT.line(1)), "writeOff", "Stock"),
        illegal(
            "deadline of an item",
            h -> h.setDeadline("id", STOCK, Topic.START),
            "setDeadline",
            "lot"),
        illegal(
            "deadline at the end of time", h -> h.setDeadline("id", LOT, Instant.MAX), "expiresAt"),
        missing("expiresAt", h -> h.setDeadline("id", LOT, null)),
        missing("requestId", h -> h.allocate(null)),
        missing("counter", h -> h.pause("id", null)),
        illegal("pause of every window", h -> h.pause("id", LIMIT), "window", "at"),
        illegal("resume of every window", h -> h.resume("id", LIMIT), "window", "at"),
        illegal("claims of an item", h -> h.claims(STOCK, "", 1), "claims", "lot"),
        illegal("no claims", h -> h.claims(LOT, "", 0), "max", "1"),
        illegal("floor of a lot", h -> h.setFloor("id", LOT, 1), "setFloor", "item"),
        illegal("history of a lot", h -> h.history(LOT, 0, 1), "history", "item"),
        illegal("holds of a lot", h -> h.openHolds(LOT, "", 1), "openHolds", "item"),
        illegal("rejections of a lot", h -> h.rejections(LOT, "", 1), "rejections", "item"),
        illegal("a lot to its own item", h -> h.transfer("id", LOT.line(1), STOCK), "different"),
        illegal("a lot renamed", h -> h.transfer("id", LOT.line(1), Topic.HATS.lot("B18")), "name"),
        illegal("negative count of a lot", h -> levelOf(LOT, "").counted(-1), "onHand", "lot"),
        illegal(
            "count of an item and its lot",
            h ->
                h.recount(
                    "id", List.of(levelOf(STOCK, "").counted(1), levelOf(LOT, "").counted(1))),
            "both"),
        illegal(
            "a mark of one's own", h -> h.recount("id", levelOf(STOCK, "{}").counted(1)), "mark"),
        illegal("restock of a limit", h -> h.restock("id", LIMIT.line(1)), "restock", "Stock"),
        illegal("setLimit of stock", h -> h.setLimit("id", STOCK, 1), "setLimit", "Limit"),
        illegal("withLimit of stock", h -> STOCK.withLimit(1), "withLimit", "Limit"),
        illegal("history without its window", h -> h.history(LIMIT, 0, 1), "inWindow", "window"),
        missing("requestId", h -> h.clearLimit(null, LIMIT)),
        missing("counter", h -> h.clearLimit("id", null)),
        illegal("clearLimit of stock", h -> h.clearLimit("id", STOCK), "clearLimit", "Limit"),
        illegal("balance at the end of time", h -> h.balance(LIMIT, Instant.MAX), "inWindow"),
        illegal("balance at the dawn of time", h -> h.balance(LIMIT, Instant.MIN), "inWindow"),
        illegal("history at the end of time", h -> h.history(LIMIT, Instant.MAX, 0, 1), "inWindow"),
        illegal(
            "history at the dawn of time", h -> h.history(LIMIT, Instant.MIN, 0, 1), "inWindow"),
        missing("note", h -> h.note(null)),
        illegal("long note", h -> h.note("가".repeat(334)), "note", "1,000"),
        illegal("nothing to consume", h -> h.consume(List.of()), "lines", "1"),
        illegal("5,001 lines to charge", h -> h.charge("id", tooMany), "lines", "5,000"),
        illegal("capture of itself", h -> h.capture("id", "id", ONE), "captureId"),
        illegal("increase of itself", h -> h.increase("id", "id", ONE), "changeId"),
        illegal("empty page", h -> h.history(STOCK, 0, 0), "max", "1"),
        illegal("huge page", h -> h.history(STOCK, 0, 10_001), "max", "10"));
  }

  private static StockLevel levelOf(Counter counter, String mark) {
    return new StockLevel(counter, Topic.balance(0, 0), ZERO, ZERO, Optional.empty(), mark);
  }

  private static List<BadInput> ofWindows() {
    Window month = Window.month(Topic.SEOUL);
    Counter forEver = Limit.named("ever").of(1).counter("k");
    return List.of(
        illegal("day 32", h -> month.startingOn(32), "dayOfMonth", "31"),
        illegal("day 0", h -> month.startingOn(0), "dayOfMonth", "1"),
        illegal("a month from Sunday", h -> month.startingOn(DayOfWeek.SUNDAY), "WEEK", "MONTH"),
        illegal("a month from April", h -> month.startingOn(MonthDay.of(4, 1)), "YEAR", "MONTH"),
        illegal("a day from the 5th", h -> Window.day(Topic.SEOUL).startingOn(5), "MONTH", "DAY"),
        illegal(
            "an hour from noon",
            h -> Window.hour(Topic.SEOUL).startingAt(LocalTime.NOON),
            "startingAt",
            "HOUR"),
        illegal(
            "rolling from noon",
            h -> Window.rolling(TTL).startingAt(LocalTime.NOON),
            "startingAt",
            "ROLLING"),
        illegal("part of a second", h -> month.startingAt(LocalTime.MAX), "time", "seconds"),
        illegal("short length", h -> Window.rolling(Duration.ofMillis(999)), "length"),
        illegal("long length", h -> Window.rolling(Duration.ofDays(366).plusSeconds(1)), "length"),
        illegal(
            "rolling without a length",
            h -> new Window(Window.Unit.ROLLING, Topic.SEOUL),
            "length"),
        illegal(
            "fixed and rolling",
            h -> Limit.named("n").per(Window.rolling(TTL)).of(1).fixedPerWindow(),
            "rolling"),
        illegal("at on stock", h -> STOCK.at(Topic.START), "calendar", "stock"),
        illegal(
            "at on a rolling window", h -> Topic.ROLLING.at(Topic.START), "calendar", "ROLLING"),
        illegal("at without a window", h -> forEver.at(Topic.START), "calendar"),
        illegal("at the end of time", h -> LIMIT.at(Instant.MAX), "instant", "9998"),
        illegal("reset of stock", h -> h.reset("id", STOCK), "reset", "Limit"),
        missing("instant", h -> LIMIT.at(null)),
        missing("length", h -> Window.rolling(null)),
        missing("counter", h -> h.reset("id", null)));
  }

  private static List<BadInput> ofMultiples() {
    Window month = Window.month(Topic.SEOUL);
    String slashes = "/".repeat(255);
    Limit longest = Limit.named(slashes).per(Window.minute(Topic.SEOUL).times(5)).of(1);
    return List.of(
        illegal("0 times", h -> month.times(0), "multiple", "1"),
        illegal("over a century", h -> month.times(1_201), "multiple", "1200"),
        illegal("times twice", h -> month.times(3).times(2), "times", "already"),
        illegal("rolling times 2", h -> Window.rolling(TTL).times(2), "times", "ROLLING"),
        illegal("an endless anchor", h -> month.times(2, LocalDate.MAX), "anchor", "9998"),
        illegal("too long an id", h -> h.consume(longest.counter(slashes).line(1)), "slashes"),
        missing("anchor", h -> month.times(2, null)));
  }

  private static List<BadInput> ofRefills() {
    Limit plain = Limit.named("api").of(25);
    Limit bucket = plain.refilling(10, TTL);
    Window month = Window.month(Topic.SEOUL);
    return List.of(
        illegal("a refill of 0", h -> plain.refilling(0, TTL), "gain", "more than 0"),
        illegal("a negative refill", h -> plain.refilling(-1, month), "gain", "more than 0"),
        illegal(
            "a refill of 9 decimals",
            h -> plain.refilling(new BigDecimal("1E-9"), TTL),
            "gain",
            "8"),
        illegal("no period", h -> plain.refilling(1, Duration.ZERO), "period"),
        illegal(
            "an endless period",
            h -> plain.refilling(1, Duration.ofSeconds(Long.MAX_VALUE)),
            "period"),
        illegal("nanoseconds", h -> plain.refilling(1, TTL.plusNanos(1)), "period", "microseconds"),
        illegal(
            "a rolling refill",
            h -> plain.refilling(1, Window.rolling(TTL)),
            "calendar",
            "Duration"),
        illegal("a refill per day", h -> Topic.SPEND.of(5).refilling(1, TTL), "refilling", "per"),
        illegal("two refills", h -> bucket.refilling(1, month), "refilling", "another"),
        illegal("refilling, then fixed", h -> bucket.fixedPerWindow(), "fixedPerWindow", "refill"),
        illegal(
            "fixed, then refilling",
            h -> plain.fixedPerWindow().refilling(1, TTL),
            "fixedPerWindow"),
        illegal("a start above the amount", h -> bucket.startingWith(26), "startingWith", "25"),
        illegal("a negative start", h -> bucket.startingWith(-1), "start", "0"),
        illegal(
            "a start without a refill", h -> plain.startingWith(1), "startingWith", "refilling"),
        illegal(
            "at on a bucket", h -> bucket.counter("k").at(Topic.START), "calendar", "refilling"),
        illegal(
            "at on a rollover",
            h -> plain.refilling(1, month).counter("k").at(Topic.START),
            "refilling"),
        missing("gain", h -> plain.refilling(null, TTL)),
        missing("period", h -> plain.refilling(1, (Duration) null)),
        missing("window", h -> plain.refilling(1, (Window) null)),
        missing("start", h -> bucket.startingWith(null)));
  }

  private static List<BadInput> ofStock() {
    Draw draw = Draw.of(5).from(STOCK, LIMIT);
    List<Counter> shelves = Topic.countersOf(Topic.items(101, 1));
    Transfer move = new Transfer(ONE, Topic.HATS);
    return List.of(
        illegal("no sources", h -> Draw.of(1).from(), "sources", "1"),
        illegal("101 sources", h -> Draw.of(1).from(shelves), "sources", "100"),
        illegal("a source twice", h -> Draw.of(1).from(STOCK, STOCK), "once", "shoes"),
        illegal("negative draw", h -> Draw.of(-1), "amount", "0"),
        illegal("at least more than all", h -> draw.atLeast(6), "atLeast", "5"),
        illegal("whole, then at least", h -> draw.whole().atLeast(1), "whole", "atLeast"),
        illegal("at least, then whole", h -> draw.atLeast(1).whole(), "whole", "atLeast"),
        illegal(
            "5,002 sources in all",
            h -> h.deduct("id", Collections.nCopies(2_501, draw)),
            "sources",
            "5,000"),
        illegal("transfer to itself", h -> h.transfer("id", ONE, STOCK), "itself"),
        illegal("transfer to a limit", h -> h.transfer("id", ONE, LIMIT), "transfer", "Stock"),
        illegal(
            "transfer from a limit",
            h -> h.transfer("id", LIMIT.line(1), STOCK),
            "transfer",
            "Stock"),
        illegal("no transfers", h -> h.transfer("id", List.of()), "transfers", "2,500"),
        illegal(
            "2,501 transfers",
            h -> h.transfer("id", Collections.nCopies(2_501, move)),
            "transfers",
            "2,500"),
        illegal(
            "lot of a limit",
            h -> h.restock("id", LIMIT.line(1), Topic.MIDNIGHT),
            "restock",
            "Stock"),
        illegal("endless lot", h -> h.restock("id", ONE, Instant.MAX), "expiresAt", "9998"),
        illegal("lots of a limit", h -> h.lots(LIMIT), "lots", "Stock"),
        illegal("floor of a limit", h -> h.setFloor("id", LIMIT, 1), "setFloor", "Stock"),
        illegal(
            "bottomless floor",
            h -> h.setFloor("id", STOCK, new BigDecimal("-1E+20")),
            "floor",
            "20"),
        illegal("level at the dawn of time", h -> h.level(STOCK, Instant.MIN), "asOf"),
        missing("sources", h -> Draw.of(1).from(STOCK, null)),
        missing("lines", h -> h.deduct("id", Arrays.asList(draw, null))),
        missing("to", h -> h.transfer("id", ONE, null)),
        missing("expiresAt", h -> h.restock("id", ONE, null)),
        missing("floor", h -> h.setFloor("id", STOCK, null)),
        missing("asOf", h -> h.level(STOCK, null)));
  }

  private static BadInput missing(String field, Function<Headroom, ?> call) {
    return new BadInput("null " + field, call, NullPointerException.class, List.of(field));
  }

  private static BadInput illegal(String name, Function<Headroom, ?> call, String... words) {
    return new BadInput(name, call, IllegalArgumentException.class, List.of(words));
  }
}
