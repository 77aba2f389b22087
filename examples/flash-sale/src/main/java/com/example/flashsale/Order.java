package com.example.flashsale;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One buyer's order.
 *
 * @param id also its request id in Headroom and its idempotency key at the gateway
 * @param items units by item
 * @param amount what the card pays, after points
 * @param takeStock the setting when it was placed, so that a change leaves open orders alone
 * @param reason why it was refused or reversed
 */
record Order(
    String id,
    String buyer,
    Map<String, Integer> items,
    long points,
    long amount,
    Sale.TakeStock takeStock,
    State state,
    @Nullable String reason) {

  enum State {
    PLACED,
    /** Turned away before any charge. */
    REFUSED,
    /** The gateway's result is not known yet. */
    PAYING,
    DECLINED,
    PAID,
    /** Charged, and then something was short. A reversal is in the outbox. */
    REVERSING,
    REVERSED
  }
}
