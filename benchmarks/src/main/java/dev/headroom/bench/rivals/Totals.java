package dev.headroom.bench.rivals;

import java.util.OptionalLong;

/**
 * What a store holds, read from the store itself.
 *
 * @param used the sum over all counters
 * @param ledgerRows empty if the store keeps no ledger
 * @param orders complete orders
 */
public record Totals(long used, OptionalLong ledgerRows, long orders) {}
