package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.Micros;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import dev.headroom.spi.RequestId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the ledger knows of one id.
 *
 * @param call its first call
 * @param verdict the first verdict
 * @param state its state as last written; a hold expires without being written, see {@link
 *     #stateAt}
 * @param charges what is held, or taken and not refunded; an expired hold keeps them for a retake
 * @param captured what captures have kept of a hold, and is not refunded
 * @param deadline a hold's deadline, or {@link Micros#NEVER}
 * @param closing the step that brought it to its final state
 * @param bookkeeping when and by whom it was written
 */
public record Request(
    FirstCall call,
    Verdict verdict,
    RequestState state,
    List<Charge> charges,
    List<Charge> captured,
    long deadline,
    @Nullable Closing closing,
    Bookkeeping bookkeeping) {

  /**
   * What the ledger keeps about a request's row. None of it is a change of the request.
   *
   * @param createdAt when the id was first recorded
   * @param updatedAt when the request last changed
   * @param updatedBy the token of the attempt that last changed it
   * @param receipts the steps whose verdicts were passed to writers
   * @param hasEmptyRow whether it is an open hold of nothing that has a row of 0 on its first
   *     counter, so that it expires like any other. In format 2 such a hold had no row
   */
  public record Bookkeeping(
      long createdAt,
      long updatedAt,
      long updatedBy,
      List<StepReceipt> receipts,
      boolean hasEmptyRow) {
    public Bookkeeping(long createdAt, long updatedAt, long updatedBy) {
      this(createdAt, updatedAt, updatedBy, List.of(), false);
    }

    Bookkeeping changedAt(long now) {
      return new Bookkeeping(createdAt, now, updatedBy, receipts, hasEmptyRow);
    }
  }

  /** Returns a request as its first verdict leaves it, unless it is a hold. */
  public static Request of(FirstCall call, Verdict verdict, List<Charge> charges, long now) {
    RequestState state = verdict.isApplied() ? RequestState.APPLIED : RequestState.REJECTED;
    Bookkeeping bookkeeping = new Bookkeeping(now, now, verdict.token());
    return new Request(call, verdict, state, charges, List.of(), Micros.NEVER, null, bookkeeping);
  }

  /** Returns it as written by the attempt with this token. */
  public Request by(long token, List<StepReceipt> receipts, boolean hasEmptyRow) {
    Bookkeeping written = new Bookkeeping(createdAt(), updatedAt(), token, receipts, hasEmptyRow);
    return written.equals(bookkeeping)
        ? this
        : new Request(call, verdict, state, charges, captured, deadline, closing, written);
  }

  public long createdAt() {
    return bookkeeping.createdAt;
  }

  public long updatedAt() {
    return bookkeeping.updatedAt;
  }

  public long updatedBy() {
    return bookkeeping.updatedBy;
  }

  public List<StepReceipt> receipts() {
    return bookkeeping.receipts;
  }

  public boolean hasEmptyRow() {
    return bookkeeping.hasEmptyRow;
  }

  /**
   * A confirm, settle, release or cancel, kept so that a repeat gets the same verdict.
   *
   * @param step which of them
   * @param kept the amounts that a confirm or settle kept
   * @param whole whether that was all that was held
   * @param verdict its verdict
   * @param erased digests of kept amounts whose counters were forgotten
   */
  public record Closing(
      Operation step, List<Charge> kept, boolean whole, Verdict verdict, Erased erased) {
    public Closing(Operation step, List<Charge> kept, boolean whole, Verdict verdict) {
      this(step, kept, whole, verdict, Erased.NONE);
    }

    Closing without(Predicate<CounterId> gone) {
      return new Closing(
          step,
          Charge.without(kept, gone),
          whole,
          verdict.without(gone),
          erased.plus(Charge.nonZero(kept), gone));
    }
  }

  /** Returns the record of an id whose undo arrived first. It also serves to claim an id. */
  public static Request undoneEarly(Operation undo, long now, long token) {
    Verdict verdict = new Verdict(null, List.of(), Micros.NEVER, true, token);
    RequestState state = undo == Operation.RELEASE ? RequestState.RELEASED : RequestState.CANCELLED;
    return of(new FirstCall(undo, null, List.of()), verdict, List.of(), now)
        .closed(state, List.of(), new Closing(undo, List.of(), false, verdict), now);
  }

  /**
   * Returns the record of a request that has not arrived, although a step on it with a writer has.
   */
  public static Request awaited(StepReceipt step) {
    FirstCall call = new FirstCall(step.operation(), null, List.of());
    return of(call, step.verdict(), List.of(), step.at());
  }

  /** Returns the record of this undo once the request that it overtook has arrived. */
  public Request arrived(FirstCall late, Verdict rejection, long now) {
    return new Request(
        late,
        rejection,
        state,
        List.of(),
        List.of(),
        deadline,
        closing,
        bookkeeping.changedAt(now));
  }

  /** Returns false if it is only {@link #awaited}, and so its id is still free. */
  public boolean usesItsId() {
    return verdict.reason() != Reason.UNKNOWN_REQUEST || call.original() != null;
  }

  /** Returns the time from which retention counts. */
  public long writtenAt() {
    long last = updatedAt();
    for (StepReceipt step : receipts()) {
      last = Math.max(last, step.at());
    }
    return last;
  }

  public Operation operation() {
    return call.operation();
  }

  public List<Charge> asked() {
    return call.lines();
  }

  public boolean wasUndoneEarly() {
    return Trait.UNDOES.appliesTo(operation());
  }

  public boolean isDue(long now) {
    return state == RequestState.HELD && deadline <= now;
  }

  /** Returns its state, which is EXPIRED if it is a hold past its deadline. */
  public RequestState stateAt(long now) {
    return isDue(now) ? RequestState.EXPIRED : state;
  }

  /** Returns what counts against its counters now, captures aside. */
  public List<Charge> standing(long now) {
    return stateAt(now) == RequestState.EXPIRED ? List.of() : charges;
  }

  /** Returns whether it is an open hold whose lines are all 0. */
  public boolean holdsNothing() {
    return state == RequestState.HELD
        && !charges.isEmpty()
        && charges.stream().allMatch(Charge::isZero);
  }

  /** Returns whether it is a hold of nothing that no sweep can find, as format 2 stored those. */
  public boolean lacksItsEmptyRow() {
    return holdsNothing() && !hasEmptyRow();
  }

  /** Returns the rows that it has while it is an open hold. */
  public List<HoldRow> holdRows(RequestId id) {
    if (state != RequestState.HELD) {
      return List.of();
    }
    if (hasEmptyRow()) {
      Charge first = charges.get(0);
      return List.of(
          new HoldRow(
              first.counter(),
              HoldRow.OPEN,
              deadline,
              id,
              Micros.NEVER,
              first.amount(),
              true,
              createdAt(),
              firstPage(first.counter(), 0)));
    }
    List<HoldRow> rows = new ArrayList<>(charges.size());
    for (int i = 0; i < charges.size(); i++) {
      Charge charge = charges.get(i);
      long page = firstPage(charge.counter(), i);
      for (Part part : charge.allParts()) {
        rows.add(
            new HoldRow(
                charge.counter(),
                HoldRow.OPEN,
                deadline,
                id,
                part.lapsesAt(),
                part.amount(),
                rows.isEmpty(),
                createdAt(),
                page));
      }
    }
    return rows;
  }

  /** Returns the page of history of its first verdict on a counter, or 0. */
  public long firstPage(CounterId counter) {
    return firstPage(counter, 0);
  }

  /** The verdict's effect is usually at the same index as the charge. */
  private long firstPage(CounterId counter, int index) {
    List<Verdict.Effect> effects = verdict.effects();
    int found =
        index < effects.size() && effects.get(index).counter().equals(counter)
            ? index
            : Collections.binarySearch(
                effects,
                new Verdict.Effect(counter, false, ZERO, ZERO, ZERO, ZERO, 0),
                Comparator.comparing(Verdict.Effect::counter));
    return found < 0 ? 0 : Math.abs(effects.get(found).page());
  }

  /**
   * Returns an open hold with the lots that its rows give it, on each item where they add up. A
   * loss changes the rows of the holds that it takes from, since it cannot lock their requests.
   */
  public Request withLotsOf(List<HoldRow> rows) {
    Map<CounterId, List<HoldRow>> byCounter =
        rows.stream().collect(Collectors.groupingBy(HoldRow::counter));
    List<Charge> actual = new ArrayList<>(charges.size());
    for (Charge charge : charges) {
      Charge held =
          Charge.of(charge.counter(), byCounter.getOrDefault(charge.counter(), List.of()));
      boolean wasAmended = held.hasDebts() && held.amount().compareTo(charge.amount()) == 0;
      actual.add(wasAmended ? charge.with(held.parts(), 0) : charge);
    }
    return with(actual, captured);
  }

  /** Returns it with other parts of the same amounts, which is no change of the request. */
  public Request withParts(UnaryOperator<Charge> change) {
    return new Request(
        call,
        verdict,
        state,
        charges.stream().map(change).toList(),
        captured.stream().map(change).toList(),
        deadline,
        closing,
        bookkeeping);
  }

  /**
   * Returns the claims of an open hold whose counters a confirm must lock and change: allocations
   * and backorders.
   */
  public List<Charge> knownToCounters() {
    return state != RequestState.HELD
        ? List.of()
        : isAllocated() ? charges : charges.stream().filter(Charge::hasDebts).toList();
  }

  /** Returns what an expired hold asks for when it is taken again. */
  public List<Charge> toRetake() {
    return charges.stream().map(charge -> charge.like(charge)).toList();
  }

  /** Returns what it holds now. */
  public List<Charge> held(long now) {
    return stateAt(now) == RequestState.HELD ? charges : List.of();
  }

  /** Returns what it has taken for good, captures included. */
  public List<Charge> sold() {
    return state == RequestState.HELD || state == RequestState.EXPIRED
        ? captured
        : Charge.plus(charges, captured);
  }

  public boolean isAllocated() {
    return state == RequestState.HELD && deadline == Micros.ALLOCATED;
  }

  /** Returns it with this first verdict, as when the verdict's balances have been filled in. */
  public Request with(Verdict first) {
    return new Request(call, first, state, charges, captured, deadline, closing, bookkeeping);
  }

  public boolean lacksBalances() {
    return verdict.effects().stream().anyMatch(Verdict.Effect::lacksBalance);
  }

  /** Returns it with other amounts. The time of its last change stays. */
  public Request with(List<Charge> charges, List<Charge> captured) {
    return new Request(call, verdict, state, charges, captured, deadline, closing, bookkeeping);
  }

  public Request changed(RequestState state, List<Charge> charges, long deadline, long now) {
    return changed(state, charges, deadline, closing, now);
  }

  private Request changed(
      RequestState state,
      List<Charge> charges,
      long deadline,
      @Nullable Closing closing,
      long now) {
    return new Request(
        call, verdict, state, charges, captured, deadline, closing, bookkeeping.changedAt(now));
  }

  /** Returns an open hold without its deadline. Its closing keeps the verdict for a repeat. */
  public Request allocated(List<Charge> charges, Verdict verdict, long now) {
    Closing step = new Closing(Operation.ALLOCATE, List.of(), false, verdict);
    return changed(RequestState.HELD, charges, Micros.ALLOCATED, step, now);
  }

  /** Returns an open hold with other claims. An allocation that is all captured is confirmed. */
  public Request holding(List<Charge> charges, Operation step, long token, long now) {
    if (!isAllocated() || captured.isEmpty() || !Charge.nonZero(charges).isEmpty()) {
      return changed(state, charges, deadline, now);
    }
    Verdict done = new Verdict(null, List.of(), Micros.NEVER, false, token);
    return closed(RequestState.CONFIRMED, charges, new Closing(step, List.of(), true, done), now);
  }

  public Request closed(RequestState state, List<Charge> charges, Closing closing, long now) {
    return changed(state, charges, Micros.NEVER, closing, now);
  }

  /** Returns every counter that it mentions, some more than once. */
  public Stream<CounterId> counters() {
    Stream<List<Charge>> lines =
        Stream.concat(
            Stream.of(asked(), charges, captured, closing == null ? List.of() : closing.kept()),
            receipts().stream().map(StepReceipt::lines));
    Stream<Verdict> verdicts =
        Stream.concat(
            closing == null ? Stream.of(verdict) : Stream.of(verdict, closing.verdict()),
            receipts().stream().map(StepReceipt::verdict));
    return Stream.concat(
        lines.flatMap(List::stream).map(Charge::counter),
        verdicts.flatMap(each -> each.effects().stream()).map(Verdict.Effect::counter));
  }

  /** Returns it with no trace of these counters, and without its note. */
  public Request without(String tenant, Predicate<CounterId> erased) {
    return new Request(
            call.without(tenant, erased),
            verdict.without(erased),
            state,
            Charge.without(charges, erased),
            Charge.without(captured, erased),
            deadline,
            closing == null ? null : closing.without(erased),
            bookkeeping)
        .by(
            updatedBy(),
            receipts().stream().map(step -> step.without(erased)).toList(),
            hasEmptyRow() && !erased.test(charges.get(0).counter()));
  }
}
