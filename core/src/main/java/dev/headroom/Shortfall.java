package dev.headroom;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;

/**
 * A counter that had too little for a request.
 *
 * @param counter the counter that was short
 * @param requested what the request needed of it
 * @param available what it had
 * @param resetsAt the first instant at which this request would fit, because a window ends, usage
 *     rolls off or the limit refills; empty if waiting cannot make it fit
 */
public record Shortfall(
    Counter counter, BigDecimal requested, BigDecimal available, Optional<Instant> resetsAt) {}
