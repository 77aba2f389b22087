package dev.headroom.bench.subject;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Limit;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.StockLevel;
import dev.headroom.Transfer;
import dev.headroom.Window;
import dev.headroom.Writes;
import dev.headroom.bench.driver.Ids;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;

/** Each kind of write: what must come before it, the call, and what it leaves in the store. */
enum Write {
  DEDUCT("deduct", Before.NOTHING, 2, 1),
  CONSUME("consume", Before.NOTHING, 1, 0),
  CHARGE("charge", Before.NOTHING, 1, 1),
  DRAW("deduct, drawn from a second source", Before.NOTHING, 1, 1),
  REJECTION("rejected deduct", Before.NOTHING, 0, 1),
  REPLAY("replayed deduct", Before.DEDUCTION, 0, 0),
  RESTOCK("restock", Before.NOTHING, 0, 1),
  LOT("restock of a lot", Before.NOTHING, 0, 1),
  TRANSFER("transfer", Before.NOTHING, 0, 1),
  SET_FLOOR("setFloor", Before.NOTHING, 0, 1),
  SET_LIMIT("setLimit", Before.NOTHING, 0, 1),
  RESET("reset", Before.NOTHING, 0, 1),
  RECOUNT("recount", Before.LEVELS, 0, 1),
  RESERVE("reserve", Before.NOTHING, 2, 1),
  ADJUST("adjust", Before.HOLD, -1, 1),
  INCREASE("increase", Before.HOLD, 1, 1),
  CAPTURE("capture", Before.HOLD, 0, 1),
  EXTEND("extend", Before.HOLD, 0, 0),
  CONFIRM("confirm", Before.HOLD, 0, 0),
  CONFIRM_PART("partial confirm", Before.HOLD, -1, 0),
  CONFIRM_OR_RETAKE("confirmOrRetake after expiry", Before.EXPIRED_HOLD, 2, 0),
  SETTLE("settle", Before.HOLD, 1, 0),
  RELEASE("release", Before.HOLD, -2, 0),
  REFUND("refund", Before.DEDUCTION, -1, 1),
  CANCEL("cancel", Before.DEDUCTION, -2, 0);

  /** What is set up under the request's id, untimed. Deductions and holds are of 2 units a line. */
  enum Before {
    NOTHING,
    LEVELS,
    DEDUCTION,
    HOLD,
    EXPIRED_HOLD
  }

  /** The arguments of one call. */
  record Request(String id, List<Line> lines, List<StockLevel.Count> counts) {}

  static final Duration TTL = Duration.ofDays(1);
  private static final Limit LIMIT = Limit.named("spend").per(Window.year(ZoneOffset.UTC)).of(1);

  private static final Stock EMPTY = Stock.named("empty");
  private static final Stock OUTLET = Stock.named("outlet");
  private static final Stock PERISHABLE = Stock.named("perishable");
  private static final Instant DEADLINE = Instant.parse("2200-01-01T00:00:00Z");

  final String label;
  final Before before;
  final int usedPerLine;
  final int ledgerRows;

  Write(String label, Before before, int usedPerLine, int ledgerRows) {
    this.label = label;
    this.before = before;
    this.usedPerLine = usedPerLine;
    this.ledgerRows = ledgerRows;
  }

  boolean takesOneCounter() {
    return this == SET_FLOOR || this == SET_LIMIT || this == RESET;
  }

  boolean leavesAHold() {
    return EnumSet.of(RESERVE, ADJUST, INCREASE, CAPTURE, EXTEND).contains(this);
  }

  /** Returns what the timed call asks of each counter. */
  long amount() {
    return switch (this) {
      case DEDUCT, REPLAY, RESERVE -> 2;
      case REJECTION -> Long.MAX_VALUE;
      case SETTLE -> 3;
      default -> 1;
    };
  }

  <R> R call(Writes<R> writes, Request request) {
    String id = request.id();
    List<Line> lines = request.lines();
    return switch (this) {
      case DEDUCT, REJECTION, REPLAY -> writes.deduct(id, lines);
      case CONSUME -> writes.consume(lines);
      case CHARGE -> writes.charge(id, lines);
      case DRAW ->
          writes.deduct(
              id,
              lines.stream()
                  .map(line -> Draw.of(1).from(twin(line, EMPTY), line.counter()))
                  .toList());
      case RESTOCK -> writes.restock(id, lines);
      case LOT ->
          writes.restock(
              id, lines.stream().map(line -> twin(line, PERISHABLE).line(1)).toList(), DEADLINE);
      case TRANSFER ->
          writes.transfer(
              id, lines.stream().map(line -> new Transfer(line, twin(line, OUTLET))).toList());
      case SET_FLOOR -> writes.setFloor(id, OUTLET.counter(id), 3);
      case RESET -> writes.reset(id, LIMIT.counter(id));
      case INCREASE -> writes.increase(Ids.next(), id, lines);
      case CAPTURE -> writes.capture(Ids.next(), id, lines);
      case SET_LIMIT -> writes.setLimit(id, LIMIT.counter(id), 10);
      case RECOUNT -> writes.recount(id, request.counts());
      case RESERVE -> writes.reserve(id, TTL, lines);
      case ADJUST -> writes.adjust(Ids.next(), id, lines);
      case EXTEND -> writes.extend(id, TTL.multipliedBy(2));
      case CONFIRM -> writes.confirm(id);
      case CONFIRM_PART -> writes.confirm(id, lines);
      case CONFIRM_OR_RETAKE -> writes.confirmOrRetake(id);
      case SETTLE -> writes.settle(id, lines);
      case RELEASE -> writes.release(id);
      case REFUND -> writes.refund(Ids.next(), id, lines);
      case CANCEL -> writes.cancel(id);
    };
  }

  /** Returns the line's item in another stock. */
  private static Counter twin(Line line, Stock stock) {
    return stock.counter(line.counter().key());
  }

  void check(Outcome outcome) {
    if (outcome.isApplied() == (this == REJECTION) || outcome.replayed() != (this == REPLAY)) {
      throw new IllegalStateException(label + " was answered with " + outcome);
    }
  }
}
