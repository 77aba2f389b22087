package dev.headroom.jdbi.internal.migration;

import java.util.List;
import java.util.stream.Stream;

/**
 * The rows of an old table from some point on, as a condition. "After this tenant and key" takes
 * two of them, since no one condition for it is a range of the primary key on every database.
 */
record Range(String condition, List<Object> arguments) {
  static Range inTenant(Place place, String condition, Object... arguments) {
    return new Range(
        "tenant = ? AND " + condition,
        Stream.concat(Stream.of(place.tenant()), Stream.of(arguments)).toList());
  }

  static Range afterTenant(Place place) {
    return new Range("tenant > ?", List.of(place.tenant()));
  }
}
