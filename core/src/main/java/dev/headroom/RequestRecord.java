package dev.headroom;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What is recorded under one request id.
 *
 * @param id the request's id
 * @param operation the kind of request; {@code RELEASE} or {@code CANCEL} if that step came first
 *     and the request has not arrived
 * @param state its state now
 * @param lines what was requested, summed by counter. For a draw, a transfer or a negative floor,
 *     see the outcome's movements
 * @param standing what the request still has: what it holds now, and what it has taken and not been
 *     refunded. After a deduction of 5 and a refund of 2, it is 3
 * @param outcome its first verdict
 * @param originalId for a step with an id of its own, such as a refund, the id of the request that
 *     it acted on
 * @param recordedAt when the id was first recorded
 * @param expiresAt a hold's deadline, while it is open or once it has expired; an allocation has
 *     none
 * @param note the first call's {@linkplain Headroom#note note}
 * @param claims for each item in {@code standing}, which lots the request has now, and what is
 *     still owed to it
 */
public record RequestRecord(
    String id,
    Operation operation,
    RequestState state,
    List<Line> lines,
    List<Line> standing,
    Outcome outcome,
    Optional<String> originalId,
    Instant recordedAt,
    Optional<Instant> expiresAt,
    Optional<String> note,
    List<Claim> claims) {}
