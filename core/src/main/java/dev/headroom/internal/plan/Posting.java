package dev.headroom.internal.plan;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Verdict;
import java.util.List;

/**
 * What a command came to.
 *
 * @param verdict its verdict
 * @param charges what stands of it afterwards, if it was applied
 */
public record Posting(Verdict verdict, List<Charge> charges) {
  /** Returns a verdict of which nothing stands that could be given back. */
  public static Posting of(Verdict verdict) {
    return new Posting(verdict, List.of());
  }

  public Posting until(long deadline) {
    return new Posting(verdict.until(deadline), charges);
  }
}
