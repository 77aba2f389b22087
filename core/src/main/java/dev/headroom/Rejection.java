package dev.headroom;

import java.time.Instant;
import java.util.Optional;

/**
 * A request for which one counter had too little room.
 *
 * @param cursor pass it to {@link Headroom#rejections} to read on after this rejection
 * @param requestId the request's id
 * @param at when it was rejected
 * @param shortfall what it needed of that counter, and what there was
 * @param note what the call was given with {@link Headroom#note}
 */
public record Rejection(
    String cursor, String requestId, Instant at, Shortfall shortfall, Optional<String> note) {}
