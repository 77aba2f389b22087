package dev.headroom;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * One movement in a counter's history.
 *
 * @param cursor pass it to {@link Headroom#history} or {@link Headroom#recentHistory} to continue
 *     after this entry. Cursors grow in commit order, with gaps
 * @param at when it was decided, by the clock of the instance that decided it
 * @param operation what changed the counter
 * @param requestId the request's id. For a step without an id of its own, such as a release, the id
 *     of the request that it acted on. "" for a consume, a lot's expiry, a roll-off and a refill
 * @param originalId for a step with an id of its own, such as a refund, the id of the request that
 *     it acted on
 * @param usedChange positive when taken, negative when given back
 * @param limitChange what was added to the limit
 * @param balance the counter's balance just after the change
 * @param note the call's {@linkplain Headroom#note note}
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
