package dev.headroom.jdbi.format;

import static dev.headroom.RequestState.APPLIED;
import static dev.headroom.RequestState.CANCELLED;
import static dev.headroom.RequestState.CONFIRMED;
import static dev.headroom.RequestState.EXPIRED;
import static dev.headroom.RequestState.HELD;
import static dev.headroom.RequestState.REJECTED;
import static dev.headroom.RequestState.RELEASED;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;

/** The requests in the dump of schema version 1. The dump is frozen, so these are too. */
final class SampleLedger {
  static final Instant WRITTEN = Instant.parse("2026-03-02T01:00:00Z");
  static final Duration TTL = Duration.ofHours(1);
  static final String TENANT = "서울 shop";

  private static final ZoneId SEOUL = ZoneId.of("Asia/Seoul");
  static final Counter SHOES = Stock.named("warehouse").counter("shoes");
  static final Counter BOOTS = Stock.named("warehouse").counter("장화 👢");
  static final Counter POINTS = Stock.named("points").counter("u1");
  static final Counter PER_BUYER = Limit.named("per-buyer").of(any -> 5).counter("u1");
  static final Counter DAILY = Limit.named("daily").per(Window.day(SEOUL)).of(100).counter("m1");
  static final List<Counter> EVERY_WINDOW =
      EnumSet.range(Window.Unit.MINUTE, Window.Unit.YEAR).stream()
          .map(unit -> Limit.named("spend").per(new Window(unit, SEOUL)).of(9).counter("card"))
          .toList();

  static final BigDecimal LARGEST = new BigDecimal("99999999999999999999.99999999");
  static final BigDecimal SMALLEST = new BigDecimal("0.00000001");

  /** A call that is given its request's id. */
  interface Call extends BiFunction<Headroom, String, Outcome> {}

  /**
   * One id.
   *
   * @param state where its calls leave it
   * @param reason why its first verdict was a rejection; null if it was applied
   * @param calls in order
   */
  record Story(String id, RequestState state, Reason reason, List<Call> calls) {}

  private static final Call RESERVE = holdFor(TTL);
  private static final Call DEDUCT = deduct(3);

  /** Makes a hold that the generator lets expire before the story's next call. */
  static final Call LAPSE = holdFor(Duration.ofMillis(1));

  static final List<Story> STORIES =
      List.of(
          applied("restock", APPLIED, (h, id) -> h.restock(id, both(50, 10))),
          applied("largest", APPLIED, (h, id) -> h.restock(id, POINTS.line(LARGEST))),
          applied("smallest", APPLIED, (h, id) -> h.deduct(id, POINTS.line(SMALLEST))),
          applied(
              "restock-cancelled",
              CANCELLED,
              (h, id) -> h.restock(id, SHOES.line(7)),
              Headroom::cancel),
          applied("set-limit", APPLIED, (h, id) -> h.setLimit(id, DAILY, 60)),
          applied("recount", APPLIED, (h, id) -> h.recount(id, h.level(BOOTS).counted(8))),
          rejected("recount-stale", Reason.STALE_LEVEL, SampleLedger::staleRecount),
          applied(
              "주문 'multi'",
              APPLIED,
              (h, id) -> h.deduct(id, List.of(BOOTS.line(1), DAILY.line(25), PER_BUYER.line(1)))),
          applied(
              "windows",
              APPLIED,
              (h, id) -> h.deduct(id, EVERY_WINDOW.stream().map(c -> c.line(4)).toList())),
          applied("zero", APPLIED, deduct(0)),
          applied("deduct", APPLIED, DEDUCT),
          applied("deduct-cancelled", CANCELLED, DEDUCT, Headroom::cancel),
          rejected("deduct-short", Reason.INSUFFICIENT, (h, id) -> h.deduct(id, both(1, 99))),
          applied("held", HELD, (h, id) -> h.reserve(id, TTL, both(2, 1))),
          applied("extended", HELD, RESERVE, (h, id) -> h.extend(id, TTL.multipliedBy(2))),
          applied("adjusted", HELD, RESERVE),
          applied("confirmed", CONFIRMED, RESERVE, Headroom::confirm),
          applied("part", CONFIRMED, RESERVE, (h, id) -> h.confirm(id, SHOES.line(1))),
          applied("settled", CONFIRMED, RESERVE, (h, id) -> h.settle(id, SHOES.line(5))),
          applied("retaken", CONFIRMED, LAPSE, Headroom::confirmOrRetake),
          applied("expired", EXPIRED, LAPSE),
          applied("released", RELEASED, RESERVE, Headroom::release),
          applied("hold-cancelled", CANCELLED, RESERVE, Headroom::cancel),
          rejected("hold-short", Reason.INSUFFICIENT, (h, id) -> h.reserve(id, TTL, both(99, 0))),
          applied("adjust", APPLIED, (h, id) -> h.adjust(id, "adjusted", SHOES.line(4))),
          rejected("adjust-short", Reason.INSUFFICIENT, (h, id) -> adjust(h, id, "held")),
          rejected("adjust-late", Reason.EXPIRED, (h, id) -> adjust(h, id, "expired")),
          rejected("adjust-final", Reason.ALREADY_CONFIRMED, (h, id) -> adjust(h, id, "part")),
          applied("refund", APPLIED, refund("deduct", 1)),
          rejected("refund-too-much", Reason.EXCEEDS_ORIGINAL, refund("deduct", 3)),
          rejected("refund-held", Reason.NOT_CONFIRMED, refund("held", 1)),
          rejected("refund-rejected", Reason.ORIGINAL_REJECTED, refund("deduct-short", 1)),
          rejected("refund-restock", Reason.NOT_REVERSIBLE, refund("restock", 1)),
          applied("released-early", RELEASED, Headroom::release),
          applied("cancelled-early", CANCELLED, Headroom::cancel),
          new Story(
              "overtaken-hold", RELEASED, Reason.RELEASED, List.of(Headroom::release, RESERVE)),
          new Story("overtaken", CANCELLED, Reason.CANCELLED, List.of(Headroom::cancel, DEDUCT)));

  private SampleLedger() {}

  static Story applied(String id, RequestState state, Call... calls) {
    return new Story(id, state, null, List.of(calls));
  }

  static Story rejected(String id, Reason reason, Call call) {
    return new Story(id, REJECTED, reason, List.of(call));
  }

  private static List<Line> both(long shoes, long boots) {
    return List.of(SHOES.line(shoes), BOOTS.line(boots));
  }

  private static Call holdFor(Duration ttl) {
    return (headroom, id) -> headroom.reserve(id, ttl, SHOES.line(2));
  }

  private static Call deduct(long amount) {
    return (headroom, id) -> headroom.deduct(id, SHOES.line(amount));
  }

  private static Call refund(String original, long amount) {
    return (headroom, id) -> headroom.refund(id, original, SHOES.line(amount));
  }

  private static Outcome adjust(Headroom headroom, String id, String hold) {
    return headroom.adjust(id, hold, SHOES.line(99));
  }

  /** The other tenant's level has a revision that this tenant's counter is long past. */
  private static Outcome staleRecount(Headroom headroom, String id) {
    return headroom.recount(id, headroom.tenant(TENANT).level(BOOTS).counted(3));
  }
}
