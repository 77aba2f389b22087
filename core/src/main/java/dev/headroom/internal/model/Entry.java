package dev.headroom.internal.model;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One line of a counter's history.
 *
 * @param cause the call or the event that changed the counter
 * @param usedChange what it added to used
 * @param limitChange what it added to the limit
 * @param due when an expiry, or what a repair records, took effect; else {@link Micros#NEVER}
 * @param returned how an expiry changed the free units of each lot, at that time
 * @param detail what only some operations have
 * @param trace the lots that it moved
 */
public record Entry(
    Cause cause,
    BigDecimal usedChange,
    BigDecimal limitChange,
    long due,
    List<Part> returned,
    @Nullable Detail detail,
    Trace trace) {
  /** Marks a call that has no entry on any other counter. */
  public static final int ALONE = -1;

  /**
   * Why a counter changed.
   *
   * @param operation the write, or an event such as an expiry
   * @param requestId the id of the request, or of a step's target; empty if there is none
   * @param original the target of a step that has an id of its own
   * @param note the caller's text
   * @param call 0, except for a consume with a note. That has no id to tie its entries together, so
   *     they share this number within their transaction. See also {@link #ALONE}
   */
  public record Cause(
      Operation operation,
      String requestId,
      @Nullable String original,
      @Nullable String note,
      int call) {}

  /** What only some entries have. */
  public sealed interface Detail {}

  /** The caller named the window. */
  public record Named() implements Detail {}

  /** The cancel of a restock or a transfer, with the item's version before that delivery. */
  public record Withdrawn(long since) implements Detail {}

  /**
   * What a late count needs to make the call again.
   *
   * @param lots how much it asked of which named lot
   * @param arrivals the keys of the lots that it brought, if their order may decide their ages
   * @param left the units that a refund has left to its sale, by lot
   */
  public record OfLots(Map<String, BigDecimal> lots, List<Long> arrivals, List<Part> left)
      implements Detail {}

  /** What a repair took back of a change by hand. Neither of the two is a movement. */
  public record Corrected(Figures change) implements Detail {}

  /**
   * What a recount was told.
   *
   * @param from the balance that it was compared with, where the row had moved on since
   * @param number the counter's {@code recounts} after it; 0 in format 2
   * @param at the moment of the count
   * @param onHand what was counted, unless it was only of named lots
   * @param since the item's version at the oldest of its counts that differed, or else never
   */
  public record Counted(
      @Nullable Figures from, long number, long at, @Nullable BigDecimal onHand, long since)
      implements Detail {}

  public Entry {
    usedChange = Amounts.plain(usedChange);
    limitChange = Amounts.plain(limitChange);
  }

  public Entry(Cause cause, BigDecimal usedChange, BigDecimal limitChange) {
    this(cause, usedChange, limitChange, Micros.NEVER, List.of(), null, Trace.NONE);
  }

  public Entry(
      Operation operation,
      String requestId,
      @Nullable String original,
      BigDecimal usedChange,
      BigDecimal limitChange) {
    this(new Cause(operation, requestId, original, null, 0), usedChange, limitChange);
  }

  public Operation operation() {
    return cause.operation;
  }

  public String requestId() {
    return cause.requestId;
  }

  public @Nullable String original() {
    return cause.original;
  }

  public @Nullable String note() {
    return cause.note;
  }

  public int call() {
    return cause.call;
  }

  /** Returns the id of the request whose claim it changed. */
  public String claimant() {
    return requireNonNullElse(original(), requestId());
  }

  /** Returns the earlier version of the item that it refers to, or never. */
  public long since() {
    return detail instanceof Counted counted
        ? counted.since()
        : detail instanceof Withdrawn cancel ? cancel.since() : Micros.NEVER;
  }

  public Figures change() {
    return new Figures(limitChange, usedChange);
  }

  /** Returns how the row stood after it. */
  public Figures appliedTo(Figures row) {
    return row.plus(
        detail instanceof Corrected corrected ? change().plus(corrected.change) : change());
  }

  /** Returns whether all that it changes of {@code used} is held, or was until that moment. */
  public boolean isOfHolds() {
    return Trait.MOVES_HELD.appliesTo(operation());
  }

  /** Returns whether both are of calls without ids, which nothing tells apart. */
  public boolean continues(Entry last) {
    return operation() == Operation.CONSUME
        && cause.equals(last.cause)
        && trace.equals(Trace.NONE)
        && last.trace.equals(Trace.NONE)
        && Objects.equals(detail, last.detail);
  }

  public Entry plus(Entry next) {
    Figures sum = change().plus(next.change());
    return new Entry(cause, sum.used(), sum.limit(), due, returned, detail, trace);
  }

  public Entry returning(List<Part> lots) {
    return new Entry(cause, usedChange, limitChange, due, lots, detail, trace);
  }

  public Entry with(Detail detail) {
    return new Entry(cause, usedChange, limitChange, due, returned, detail, trace);
  }

  public Entry naming(Map<String, BigDecimal> lots) {
    return naming(lots, List.of(), List.of());
  }

  public Entry naming(Map<String, BigDecimal> lots, List<Long> arrivals, List<Part> left) {
    return lots.isEmpty() && arrivals.isEmpty() && left.isEmpty()
        ? this
        : with(new OfLots(lots, arrivals, left));
  }

  public Entry with(Trace trace) {
    return trace.equals(this.trace)
        ? this
        : new Entry(cause, usedChange, limitChange, due, returned, detail, trace);
  }

  public Entry dueAt(long due) {
    return new Entry(cause, usedChange, limitChange, due, returned, detail, trace);
  }

  public Entry ofCall(int call) {
    return withNote(note(), call);
  }

  public Entry withoutNote() {
    return withNote(null, 0);
  }

  private Entry withNote(@Nullable String note, int call) {
    Cause noted = new Cause(operation(), requestId(), original(), note, call);
    return new Entry(noted, usedChange, limitChange, due, returned, detail, trace);
  }
}
