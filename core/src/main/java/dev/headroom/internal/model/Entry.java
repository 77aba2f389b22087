package dev.headroom.internal.model;

import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of a counter's history.
 *
 * @param operation what changed the counter
 * @param requestId the id of the request, or of a step's target; empty if there is none
 * @param original the target of a step with an id of its own
 * @param usedChange what it added to used
 * @param limitChange what it added to the limit
 * @param due when an expiry took effect, which is before it is written; else {@link Micros#NEVER}
 * @param note the caller's text
 */
public record Entry(
    Operation operation,
    String requestId,
    @Nullable String original,
    BigDecimal usedChange,
    BigDecimal limitChange,
    long due,
    @Nullable String note) {
  public Entry {
    usedChange = Amounts.plain(usedChange);
    limitChange = Amounts.plain(limitChange);
  }

  public Entry(
      Operation operation,
      String requestId,
      @Nullable String original,
      BigDecimal usedChange,
      BigDecimal limitChange) {
    this(operation, requestId, original, usedChange, limitChange, Micros.NEVER, null);
  }

  /** Returns whether both are of calls without ids, which nothing tells apart. */
  public boolean continues(Entry last) {
    return operation == Operation.CONSUME
        && last.operation == operation
        && Objects.equals(note, last.note);
  }

  public Entry plus(Entry next) {
    return new Entry(
        operation,
        requestId,
        original,
        usedChange.add(next.usedChange),
        limitChange.add(next.limitChange),
        due,
        note);
  }

  public Entry withoutNote() {
    return new Entry(operation, requestId, original, usedChange, limitChange, due, null);
  }
}
