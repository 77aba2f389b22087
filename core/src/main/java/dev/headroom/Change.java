package dev.headroom;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One committed write, as the feed reports it.
 *
 * @param cursor pass it to {@link Headroom#changes} to continue after this change. It has up to 40
 *     ASCII characters, and may be stored
 * @param tenant its tenant; empty for the default one
 * @param at when it was decided, by the clock of the instance that decided it
 * @param operation what happened
 * @param requestId the request's id. For a step without an id of its own, such as a release, the id
 *     of the request that it acted on. "" for a consume, a lot's expiry, a roll-off and a refill
 * @param originalId for a step with an id of its own, such as a refund, the id of the request that
 *     it acted on
 * @param movements what it did to each balance. A full confirm, a capture and an extension change
 *     no balance. {@link Counter#window()} gives the calendar window of a movement's counter
 * @param counters every counter that it concerns: first those of its movements, then those whose
 *     balances did not change, such as the counters of a hold that was confirmed
 * @param note the call's {@linkplain Headroom#note note}
 */
public record Change(
    String cursor,
    Optional<String> tenant,
    Instant at,
    Operation operation,
    String requestId,
    Optional<String> originalId,
    List<Movement> movements,
    List<Counter> counters,
    Optional<String> note) {
  /** Copies the lists. */
  public Change {
    movements = List.copyOf(movements);
    counters = List.copyOf(counters);
  }
}
