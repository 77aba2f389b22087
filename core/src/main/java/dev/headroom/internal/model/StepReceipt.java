package dev.headroom.internal.model;

import dev.headroom.Operation;
import dev.headroom.spi.CounterId;
import java.util.List;
import java.util.function.Predicate;

/**
 * The record that a step's verdict was passed to a writer. Only steps without an id of their own
 * need one.
 *
 * @param operation which step
 * @param lines its lines, if they were the reason for its rejection
 * @param verdict with its shortfalls, but without its movements
 * @param at when it was decided
 * @param erased digests of lines whose counters were forgotten
 */
public record StepReceipt(
    Operation operation, List<Charge> lines, Verdict verdict, long at, Erased erased) {
  public StepReceipt(Operation operation, List<Charge> lines, Verdict verdict, long at) {
    this(operation, lines, verdict, at, Erased.NONE);
  }

  StepReceipt without(Predicate<CounterId> gone) {
    return new StepReceipt(
        operation,
        Charge.without(lines, gone),
        verdict.without(gone),
        at,
        erased.plus(lines, gone));
  }
}
