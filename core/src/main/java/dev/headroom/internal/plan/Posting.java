package dev.headroom.internal.plan;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Verdict;
import java.util.List;

/**
 * The result of applying a command.
 *
 * @param verdict its verdict
 * @param charges what its request has afterwards, if it was applied
 */
public record Posting(Verdict verdict, List<Charge> charges) {
  /** For a command that leaves nothing which could be given back. */
  public static Posting of(Verdict verdict) {
    return new Posting(verdict, List.of());
  }

  public Posting until(long deadline) {
    return new Posting(verdict.until(deadline), charges);
  }
}
