package dev.headroom.model.units;

import dev.headroom.Outcome;
import dev.headroom.RequestState;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** One deduction, charge or hold, with the very units that it has. */
final class Order {
  final String id;

  /** The verdict that it got, which a look-up must repeat. */
  final Outcome first;

  /** Until when its units are set aside, if it is a hold. */
  final Instant deadline;

  /** Every place that it names, with what is set aside or, after the deadline, was. */
  final Map<Place, List<Unit>> aside = new LinkedHashMap<>();

  /** The places that it named at first. */
  Set<Place> asked = Set.of();

  /** What the customer has. */
  final Map<Place, List<Unit>> kept = new LinkedHashMap<>();

  RequestState state = RequestState.REJECTED;

  /** When a step last changed it. */
  Instant touched;

  Order(String id, Outcome first, Instant deadline, Instant touched) {
    this.id = id;
    this.first = first;
    this.deadline = deadline;
    this.touched = touched;
  }

  Set<Place> places() {
    return aside.keySet();
  }

  boolean isOpen() {
    return state == RequestState.HELD;
  }

  List<Unit> heldAt(Place place) {
    return isOpen() ? aside.getOrDefault(place, List.of()) : List.of();
  }

  List<Unit> keptAt(Place place) {
    return kept.getOrDefault(place, List.of());
  }

  /** Returns a number for each of its places. */
  Map<Place, Long> each(ToLongFunction<Place> number) {
    Map<Place, Long> numbers = new LinkedHashMap<>();
    places().forEach(place -> numbers.put(place, number.applyAsLong(place)));
    return numbers;
  }

  /** Its lists are replaced and never changed, so the copy may share them. */
  Order copy() {
    Order copy = new Order(id, first, deadline, touched);
    copy.aside.putAll(aside);
    copy.kept.putAll(kept);
    copy.state = state;
    copy.asked = asked;
    return copy;
  }

  @Override
  public String toString() {
    return "%s %s, aside %s, kept %s".formatted(id, state, aside, kept);
  }
}
