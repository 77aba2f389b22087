package dev.headroom.docs.recipes;

import dev.headroom.Headroom;
import dev.headroom.Line;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import java.time.Duration;
import java.util.List;
import java.util.Map;

record Cart(Headroom headroom, String id) {
  static final Stock WAREHOUSE = Stock.named("warehouse");
  static final Duration IDLE = Duration.ofMinutes(15);

  Outcome open(Map<String, Integer> quantities) {
    return headroom.reserve(id, IDLE, lines(quantities));
  }

  Outcome change(int revision, Map<String, Integer> quantities) {
    Outcome extended = headroom.extend(id, IDLE);
    return extended.isApplied()
        ? headroom.adjust(id + "/change-" + revision, id, lines(quantities))
        : extended;
  }

  Outcome checkOut() {
    return headroom.confirmOrRetake(id);
  }

  Outcome abandon() {
    return headroom.release(id);
  }

  private static List<Line> lines(Map<String, Integer> quantities) {
    return quantities.entrySet().stream()
        .map(item -> WAREHOUSE.counter(item.getKey()).line(item.getValue()))
        .toList();
  }
}
