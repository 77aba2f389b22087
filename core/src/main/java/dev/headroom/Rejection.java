package dev.headroom;

import java.time.Instant;
import java.util.Optional;

/**
 * A request that was rejected because one counter had too little.
 *
 * @param cursor pass it to {@link Headroom#rejections} to continue after this rejection
 * @param requestId the request's id
 * @param at when it was rejected
 * @param shortfall what it requested of that counter, and what was available
 * @param note the call's {@linkplain Headroom#note note}
 */
public record Rejection(
    String cursor, String requestId, Instant at, Shortfall shortfall, Optional<String> note) {}
