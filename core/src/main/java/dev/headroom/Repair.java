package dev.headroom;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.headroom.internal.maintenance.PlannedRepair;
import java.util.List;

/**
 * A plan that makes one counter agree with the ledger again. Nothing changes until it is applied.
 */
public sealed interface Repair permits PlannedRepair {
  /** Returns the counter, and how its balance differs from its history. */
  @JsonProperty
  Reconciliation.Drift drift();

  /** Returns a description of each change that {@link #apply} will make. */
  @JsonProperty
  List<String> steps();

  /**
   * Makes the changes, as a request that is recorded in the ledger, the counter's history and the
   * feed. Sales may continue meanwhile. If the counter needs a different repair by now, this one is
   * rejected with {@link Reason#STALE_LEVEL}.
   *
   * @throws IllegalStateException if the counter's history is damaged, so that the right figures
   *     are unknown
   */
  @CheckReturnValue
  Outcome apply(String requestId);

  /** As {@link #apply(String)}, with a {@linkplain Headroom#note note}. */
  @CheckReturnValue
  Outcome apply(String requestId, String note);
}
