package dev.headroom;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * A counter that had too little room.
 *
 * @param counter the counter that was short
 * @param requested what the request needed of it
 * @param available what it had
 * @param resetsAt when its calendar window ends or, on a rolling window, the earliest time at which
 *     this request would fit; empty if there is no such time
 */
public record Shortfall(
    Counter counter, BigDecimal requested, BigDecimal available, Optional<Instant> resetsAt) {}
