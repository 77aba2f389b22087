package dev.headroom;

import java.math.BigDecimal;

/**
 * What a request did to one counter.
 *
 * @param counter the counter that changed
 * @param usedChange positive when taken, negative when given back
 * @param limitChange what was added to the limit; negative for stock that left unsold
 * @param balance the counter just after the change
 */
public record Movement(
    Counter counter, BigDecimal usedChange, BigDecimal limitChange, Balance balance) {}
