package dev.headroom.spring.actuator;

import dev.headroom.Counter;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The fields by which a request names a counter.
 *
 * @param name the name of the stock or limit
 * @param key the counter's key
 * @param kind needed only where several counters have that name and key
 * @param at a time in the calendar window that is meant, if not the present one
 * @param lot one named lot of an item
 */
record Address(Field name, Field key, Field kind, Field at, Field lot) {
  /**
   * Returns the counter. It must be stored or of a declared limit, so that a typing error creates
   * nothing.
   */
  Counter in(Headroom headroom, Function<String, Stream<Limit>> declared) {
    List<Counter> all =
        Stream.concat(
                declared.apply(name.text()).map(limit -> limit.counter(key.text())),
                headroom.counters(name.text(), key.text()).stream())
            .distinct()
            .filter(counter -> !kind.isGiven() || counter.kind().equals(kind.text()))
            .toList();
    if (all.isEmpty()) {
      throw Refusal.notFound("key", "No counter has this name, key and kind");
    }
    if (all.size() > 1) {
      throw Refusal.bad("kind", "must be one of " + all.stream().map(Counter::kind).toList());
    }
    Counter counter = lot.isGiven() ? lot.blamedFor(() -> all.get(0).lot(lot.text())) : all.get(0);
    return at.instant().map(time -> at.blamedFor(() -> counter.at(time))).orElse(counter);
  }
}
