package dev.headroom.faults.soak;

import static java.util.stream.Collectors.joining;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.StockLevel;
import dev.headroom.Writes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * One write, with all that is needed to repeat it from another process.
 *
 * @param story the id of the request that it makes or names
 * @param lines like {@code p1=2,s0=1}; empty if it has none
 */
record Step(Operation operation, String story, String lines, int ttlMillis) {
  Step(Operation operation, String story, String lines) {
    this(operation, story, lines, 0);
  }

  /** Returns the id under which it appears in the history. */
  String id() {
    return switch (operation) {
      case ADJUST, REFUND -> story + "/" + operation;
      default -> story;
    };
  }

  boolean hasOwnId() {
    return switch (operation) {
      case DEDUCT, RESERVE, RESTOCK, SET_LIMIT, CLEAR_LIMIT, RECOUNT, ADJUST, REFUND -> true;
      default -> false;
    };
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

  /** Does the read that a recount needs first, and returns the write alone. */
  <R> Supplier<R> prepare(Writes<R> writes, Headroom reads) {
    List<Line> all = new ArrayList<>();
    amounts().forEach((name, amount) -> all.add(Catalog.counter(name).line(amount)));
    Counter first = all.isEmpty() ? null : all.get(0).counter();
    Duration ttl = Duration.ofMillis(ttlMillis);
    return switch (operation) {
      case DEDUCT -> () -> writes.deduct(story, all);
      case RESTOCK -> () -> writes.restock(story, all);
      case SET_LIMIT -> () -> writes.setLimit(story, first, all.get(0).amount());
      case CLEAR_LIMIT -> () -> writes.clearLimit(story, first);
      case RECOUNT -> {
        StockLevel level = reads.level(first);
        yield () -> writes.recount(story, level.counted(all.get(0).amount()));
      }
      case RESERVE -> () -> writes.reserve(story, ttl, all);
      case ADJUST -> () -> writes.adjust(id(), story, all);
      case EXTEND -> () -> writes.extend(story, ttl);
      case CONFIRM -> () -> all.isEmpty() ? writes.confirm(story) : writes.confirm(story, all);
      case CONFIRM_OR_RETAKE -> () -> writes.confirmOrRetake(story);
      case SETTLE -> () -> writes.settle(story, all);
      case RELEASE -> () -> writes.release(story);
      case REFUND -> () -> writes.refund(id(), story, all);
      case CANCEL -> () -> writes.cancel(story);
      default -> throw new IllegalArgumentException("Only Headroom expires holds");
    };
  }
}
