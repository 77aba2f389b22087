package dev.headroom;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * What one open hold has of one counter.
 *
 * @param cursor pass it to {@link Headroom#openHolds} to continue after this hold
 * @param requestId the hold's id
 * @param amount how much is held
 * @param expiresAt its deadline; {@link Instant#MAX} once it is {@linkplain Writes#allocate
 *     allocated}
 */
public record OpenHold(String cursor, String requestId, BigDecimal amount, Instant expiresAt) {}
