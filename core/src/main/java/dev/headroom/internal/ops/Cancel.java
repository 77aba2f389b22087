package dev.headroom.internal.ops;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.Writes;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import java.util.List;

/**
 * Undoes what still stands of a deduction or a hold, or takes a restock back if it is all there.
 */
public record Cancel(String requestId) implements Undo {
  @Override
  public Operation operation() {
    return Operation.CANCEL;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.cancel(requestId);
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, requestId, List.of());
  }

  @Override
  public Verdict apply(Command command, Request target, RequestState next, Books books) {
    if (target.operation() != Operation.RESTOCK) {
      return Undo.super.apply(command, target, next, books);
    }
    Verdict refusal = books.refuseUnlessRoom(command, target.charges());
    return refusal != null
        ? refusal
        : books.close(
            command,
            target,
            next,
            List.of(),
            books.changeLimits(command, books.changes(target, List.of())));
  }
}
