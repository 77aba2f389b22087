package dev.headroom.faults.soak;

import static java.util.stream.Collectors.joining;

import dev.headroom.Counter;
import dev.headroom.Demand;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import dev.headroom.Writes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * One write, with all that is needed to repeat it from another process.
 *
 * @param story the id of the request that it makes or names
 * @param lines like {@code p1=2,s0=1}; empty if it has none. A draw lists its whole amount for each
 *     source, and a transfer lists its target with 0
 * @param term a floor, or a lot's deadline in milliseconds since 1970, or {@link #DRAW}; else 0. A
 *     deadline on a whole second is also the name of its lot
 */
record Step(Operation operation, String story, String lines, int ttlMillis, long term) {
  /** The term of a deduction or a hold that draws on its counters, the last one first. */
  static final long DRAW = 1;

  /** How the id of a story begins whose calls write rows in the shared commit. */
  static final String WITH_ROWS = "rows-";

  Step(Operation operation, String story, String lines) {
    this(operation, story, lines, 0, 0);
  }

  /** Returns the id under which it appears in the history; for a consume, as its note. */
  String id() {
    return switch (operation) {
      case ADJUST, REFUND, INCREASE, CAPTURE -> story + "/" + operation;
      default -> story;
    };
  }

  String key() {
    return key(operation, id());
  }

  static String key(Operation operation, String id) {
    return operation + " " + id;
  }

  boolean hasOwnId() {
    return switch (operation) {
      case CONSUME, EXTEND, ALLOCATE, CONFIRM, CONFIRM_OR_RETAKE, SETTLE, RELEASE, CANCEL -> false;
      default -> true;
    };
  }

  boolean hasRows() {
    return story.startsWith(WITH_ROWS);
  }

  boolean isDraw() {
    return (operation == Operation.DEDUCT || operation == Operation.RESERVE) && term == DRAW;
  }

  boolean namesALot() {
    return term > 0 && term % 1_000 == 0;
  }

  Map<String, Long> amounts() {
    Map<String, Long> amounts = new TreeMap<>();
    for (String line : lines.isEmpty() ? new String[0] : lines.split(",", -1)) {
      int equals = line.indexOf('=');
      amounts.put(line.substring(0, equals), Long.parseLong(line.substring(equals + 1)));
    }
    return amounts;
  }

  static String linesOf(Map<String, Long> amounts) {
    return amounts.entrySet().stream()
        .map(e -> e.getKey() + "=" + e.getValue())
        .collect(joining(","));
  }

  /** Returns the view on which to send it. Only a note tells one consume from another. */
  Headroom through(Headroom headroom) {
    Headroom noted = operation == Operation.CONSUME ? headroom.note(story) : headroom;
    return hasRows() ? noted.with(Rows.WRITER, key()) : noted;
  }

  /** Does the read that a recount needs first, and returns the write alone. */
  <R> Supplier<R> prepare(Writes<R> writes, Headroom reads) {
    List<Line> all = new ArrayList<>();
    amounts().forEach((name, amount) -> all.add(counter(name).line(amount)));
    Counter first = all.isEmpty() ? null : all.get(0).counter();
    Duration ttl = Duration.ofMillis(ttlMillis);
    return switch (operation) {
      case DEDUCT -> () -> writes.deduct(story, demands(all));
      case CHARGE -> () -> writes.charge(story, all);
      case CONSUME -> () -> writes.consume(all);
      case RESTOCK ->
          () ->
              term == 0
                  ? writes.restock(story, all)
                  : writes.restock(story, all, Instant.ofEpochMilli(term));
      case TRANSFER -> {
        all.sort(Comparator.comparing(Line::amount));
        yield () -> writes.transfer(story, all.get(1), all.get(0).counter());
      }
      case WRITE_OFF -> () -> writes.writeOff(story, all);
      case SET_DEADLINE ->
          () -> writes.setDeadline(story, first, Instant.ofEpochMilli(term).plus(ttl));
      case PAUSE -> () -> writes.pause(story, first);
      case RESUME -> () -> writes.resume(story, first);
      case SET_FLOOR -> () -> writes.setFloor(story, first, term);
      case SET_LIMIT -> () -> writes.setLimit(story, first, all.get(0).amount());
      case CLEAR_LIMIT -> () -> writes.clearLimit(story, first);
      case RESET -> () -> writes.reset(story, first);
      case RECOUNT -> {
        StockLevel level = reads.level(first);
        yield () -> writes.recount(story, level.counted(all.get(0).amount()));
      }
      case RESERVE -> () -> writes.reserve(story, ttl, demands(all));
      case ADJUST -> () -> writes.adjust(id(), story, all);
      case INCREASE -> () -> writes.increase(id(), story, all);
      case CAPTURE -> () -> writes.capture(id(), story, all);
      case EXTEND -> () -> writes.extend(story, ttl);
      case ALLOCATE -> () -> writes.allocate(story);
      case CONFIRM -> () -> all.isEmpty() ? writes.confirm(story) : writes.confirm(story, all);
      case CONFIRM_OR_RETAKE -> () -> writes.confirmOrRetake(story);
      case SETTLE -> () -> writes.settle(story, all);
      case RELEASE -> () -> writes.release(story);
      case REFUND -> () -> writes.refund(id(), story, all);
      case CANCEL -> () -> writes.cancel(story);
      default -> throw new IllegalArgumentException("Only Headroom does " + operation);
    };
  }

  private Counter counter(String name) {
    return namesALot() ? Catalog.counter(name).lot("" + term) : Catalog.counter(name);
  }

  private List<? extends Demand> demands(List<Line> all) {
    return isDraw()
        ? List.of(Draw.of(all.get(0).amount()).from(all.get(1).counter(), all.get(0).counter()))
        : all;
  }
}
