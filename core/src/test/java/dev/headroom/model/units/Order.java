package dev.headroom.model.units;

import dev.headroom.Outcome;
import dev.headroom.RequestState;
import java.time.Instant;
import java.util.Map;

/**
 * One deduction or hold.
 *
 * @param id its request's id
 * @param first the verdict that it got, which a look-up must repeat
 * @param state as its last step left it, so {@code HELD} also after its deadline
 * @param units what it has or, after its deadline, had
 * @param deadline until when its units are set aside, if it is a hold
 * @param touched when a step last changed it
 */
record Order(
    String id,
    Outcome first,
    RequestState state,
    Map<Place, Long> units,
    Instant deadline,
    Instant touched) {
  boolean holdsAt(Instant now) {
    return state == RequestState.HELD && now.isBefore(deadline);
  }

  boolean isSold() {
    return state == RequestState.APPLIED || state == RequestState.CONFIRMED;
  }

  Order become(RequestState next, Map<Place, Long> left, Instant now) {
    return new Order(id, first, next, left, deadline, now);
  }
}
