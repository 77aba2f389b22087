package dev.headroom.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.model.Verdict;
import dev.headroom.spi.RequestId;
import java.util.List;

/**
 * An operation on an earlier request, its target. {@link Lifecycle} says whether it may go ahead.
 */
public interface Step extends Op.OfUser {
  /** Changes the target, which it leaves in the next state if the amounts allow. */
  Verdict apply(Command command, Request target, RequestState next, Books books);

  /** Returns those of the target's charges whose counters it may change. */
  default List<Charge> reach(Command command, Request target) {
    return hidesCounters() ? Charge.plus(target.charges(), target.captured()) : List.of();
  }

  /** Returns whether its lines may bring counters that the target does not have. */
  default boolean addsCounters() {
    return false;
  }

  /** Returns whether it may change counters that only its target names. */
  default boolean hidesCounters() {
    return true;
  }

  /**
   * Returns whether an unknown target is recorded, so that the request is rejected if it arrives
   * later.
   */
  default boolean isUndo() {
    return Trait.UNDOES.appliesTo(operation());
  }

  /** Returns whether it is a new step, though one of its kind was applied with this verdict. */
  default boolean asksMoreThan(Command command, Verdict applied, long now) {
    return false;
  }

  /** Decides a step whose target has been closed by one of its kind. */
  default Decision.Decided repeatClosing(Command command, Request.Closing closing, Books books) {
    if ((closing.step() == Operation.SETTLE) != (operation() == Operation.SETTLE)) {
      return new Decision.Decided(books.rejected(Reason.ALREADY_CONFIRMED), false);
    }
    boolean same =
        command.items().isEmpty()
            ? closing.whole()
            : closing
                .erased()
                .match(
                    Charge.nonZero(closing.kept()),
                    Charge.nonZero(Compensation.inWindowsOf(command, closing.kept())));
    if (!same) {
      throw command.conflict("for a " + closing.step() + " with other lines");
    }
    return new Decision.Decided(closing.verdict(), true);
  }

  @Override
  default Decision decide(Command command, Books books) {
    return command.id() == null && command.hasWriter()
        ? StepReceipts.decide(this, command, books, () -> answer(command, books))
        : answer(command, books);
  }

  private Decision.Decided answer(Command command, Books books) {
    RequestId id = requireNonNull(command.target());
    Request target = books.request(id);
    if (target == null && isUndo()) {
      Request undo = Request.undoneEarly(operation(), books.now(), books.token());
      books.put(id, undo);
      return new Decision.Decided(undo.verdict(), false);
    }
    if (target == null) {
      Verdict unknown = books.rejected(Reason.UNKNOWN_REQUEST);
      if (command.id() != null && command.hasWriter()) {
        books.record(command, Posting.of(unknown));
      }
      return new Decision.Decided(unknown, false);
    }
    Lifecycle.Transition transition = Lifecycle.next(target, operation());
    Verdict verdict;
    if (transition instanceof Lifecycle.Proceed proceed) {
      verdict = apply(command, books.afterResets(id, target), proceed.next(), books);
      if (!verdict.isApplied()
          && target.state() == RequestState.HELD
          && command.items().stream().anyMatch(item -> !item.lots().isEmpty())) {
        // The hold is written unchanged, because writing checks its rows. Only those show whether a
        // loss has given it other lots, in which case the step is tried again.
        books.put(
            id, target.changed(target.state(), target.charges(), target.deadline(), books.now()));
      }
    } else if (transition instanceof Lifecycle.Reject reject) {
      verdict = books.rejected(reject.reason());
    } else {
      return repeatClosing(command, requireNonNull(target.closing()), books);
    }
    if (command.id() != null) {
      books.record(command, Posting.of(verdict));
    }
    return new Decision.Decided(verdict, false);
  }
}
