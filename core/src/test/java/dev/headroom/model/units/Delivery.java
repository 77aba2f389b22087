package dev.headroom.model.units;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A restock or a transfer that can still be cancelled.
 *
 * @param id its request's id
 * @param gained by place and deadline, how many units came or, if negative, left
 */
record Delivery(String id, Map<Place, Map<Instant, Long>> gained) {

  Delivery(String id) {
    this(id, new LinkedHashMap<>());
  }

  void note(Place place, List<Unit> units, long sign) {
    Map<Instant, Long> byDeadline = gained.computeIfAbsent(place, first -> new TreeMap<>());
    units.forEach(unit -> byDeadline.merge(unit.lapsesAt, sign, Long::sum));
    byDeadline.values().removeIf(count -> count == 0);
  }
}
