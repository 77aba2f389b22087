package dev.headroom.internal.rules;

import dev.headroom.Reason;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, as the ledger keeps it.
 *
 * @param reason null if it was applied
 * @param effects what moved or, for a rejection, what was short
 * @param deadline the hold's deadline, or {@link Micros#NEVER}
 * @param token the random number of the attempt that decided it; after a commit without an answer,
 *     this tells a call's own verdict from someone else's
 */
public record Verdict(@Nullable Reason reason, List<Effect> effects, long deadline, long token) {
  static Verdict rejected(Reason reason, long token) {
    return new Verdict(reason, List.of(), Micros.NEVER, token);
  }

  public boolean isApplied() {
    return reason == null;
  }

  /** A change of one counter and where it stood after; or a change that did not fit, and why. */
  public record Effect(
      Key counter,
      BigDecimal usedChange,
      BigDecimal limitChange,
      BigDecimal limit,
      BigDecimal used,
      long resetsAt) {
    public Effect {
      usedChange = Amounts.plain(usedChange);
      limitChange = Amounts.plain(limitChange);
      limit = Amounts.plain(limit);
      used = Amounts.plain(used);
    }
  }
}
