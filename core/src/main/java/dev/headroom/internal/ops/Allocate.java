package dev.headroom.internal.ops;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.Step;
import java.util.List;

/** Takes a hold's deadline away, after taking it again if it has expired. */
public record Allocate(String requestId) implements Step {
  @Override
  public Operation operation() {
    return Operation.ALLOCATE;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, requestId, List.of());
  }

  @Override
  public Verdict apply(Command command, Request hold, RequestState next, Books books) {
    Posting posting =
        books.amend(
            command, books.towards(hold.standing(books.now()), true, hold.toRetake()), true);
    if (posting.verdict().isApplied()) {
      books.put(command.name(), hold.allocated(posting.charges(), posting.verdict(), books.now()));
    }
    return posting.verdict();
  }

  @Override
  public Decision.Decided repeatClosing(Command command, Request.Closing closing, Books books) {
    return new Decision.Decided(
        closing.step() == operation() ? closing.verdict() : books.applied(List.of()), true);
  }
}
