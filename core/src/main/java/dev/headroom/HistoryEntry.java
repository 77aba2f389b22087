package dev.headroom;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * One change of a counter.
 *
 * @param cursor pass it to {@link Headroom#history} to read on after this entry; cursors grow in
 *     commit order, with gaps
 * @param at when it was decided, by the clock of the node that decided it
 * @param operation what changed the counter
 * @param requestId the request's id; for a step such as a release, the id that it named; empty for
 *     a consume, a lot's expiry and a roll-off
 * @param originalId the request that a step with an id of its own names
 * @param usedChange positive when taken, negative when given back
 * @param limitChange what was added to the limit
 * @param balance the counter just after the change
 * @param note what the call was given with {@link Headroom#note}
 */
public record HistoryEntry(
    long cursor,
    Instant at,
    Operation operation,
    String requestId,
    Optional<String> originalId,
    BigDecimal usedChange,
    BigDecimal limitChange,
    Balance balance,
    Optional<String> note) {}
