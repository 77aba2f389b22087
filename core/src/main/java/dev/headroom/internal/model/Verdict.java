package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Reason;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, as the ledger keeps it.
 *
 * @param reason null if it was applied
 * @param effects what moved or, for a rejection, what was short; in lock order
 * @param deadline the hold's deadline, or {@link Micros#NEVER}
 * @param early whether it undid an id that the ledger did not know
 * @param token the random number of the attempt that decided it; if the reply to a commit is lost,
 *     this shows whether a stored verdict is the call's own
 */
public record Verdict(
    @Nullable Reason reason, List<Effect> effects, long deadline, boolean early, long token) {
  public static Verdict rejected(Reason reason, long token) {
    return new Verdict(reason, List.of(), Micros.NEVER, false, token);
  }

  public boolean isApplied() {
    return reason == null;
  }

  /** Returns this verdict with a hold's deadline, if it was applied. */
  public Verdict until(long deadline) {
    return isApplied() ? new Verdict(null, effects, deadline, early, token) : this;
  }

  /** Returns the same verdict as that of another attempt. */
  public Verdict by(long token) {
    return new Verdict(reason, effects, deadline, early, token);
  }

  public Verdict with(List<Effect> others) {
    return new Verdict(reason, others, deadline, early, token);
  }

  public Verdict withoutEffects() {
    return with(List.of());
  }

  Verdict without(Predicate<CounterId> erased) {
    return with(effects.stream().filter(effect -> !erased.test(effect.counter())).toList());
  }

  /**
   * The change of one counter, its balance afterwards, and the position of the page of history that
   * has it. In a rejection, the change is the one that did not fit.
   */
  public record Effect(
      CounterId counter,
      boolean named,
      BigDecimal usedChange,
      BigDecimal limitChange,
      BigDecimal limit,
      BigDecimal used,
      long resetsAt,
      long page,
      Trace trace) {
    public Effect(
        CounterId counter,
        boolean named,
        BigDecimal usedChange,
        BigDecimal limitChange,
        BigDecimal limit,
        BigDecimal used,
        long resetsAt) {
      this(counter, named, usedChange, limitChange, limit, used, resetsAt, 0, Trace.NONE);
    }

    /** Returns it with what a caller sees of this trace. */
    public Effect with(Trace other) {
      return new Effect(
          counter,
          named,
          usedChange,
          limitChange,
          limit,
          used,
          resetsAt,
          page,
          other.holding(List.of()));
    }

    public Effect {
      usedChange = Amounts.plain(usedChange);
      limitChange = Amounts.plain(limitChange);
      limit = Amounts.plain(limit);
      used = Amounts.plain(used);
    }

    /**
     * Returns it as it is stored before its counter is locked: with no balance, and with the page
     * where it is expected. A negative page marks that.
     */
    public Effect withoutBalance(long expectedPage) {
      return new Effect(
          counter, named, usedChange, limitChange, ZERO, ZERO, resetsAt, -expectedPage, Trace.NONE);
    }

    public boolean lacksBalance() {
      return page < 0;
    }

    public Effect withBalance(BigDecimal limit, BigDecimal used, long page) {
      return new Effect(
          counter, named, usedChange, limitChange, limit, used, resetsAt, page, trace);
    }
  }
}
