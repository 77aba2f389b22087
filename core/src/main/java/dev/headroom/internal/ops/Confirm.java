package dev.headroom.internal.ops;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.Step;
import java.util.List;

/**
 * Keeps all of an open hold. The amounts are used already, so no counter is touched, except for an
 * allocation or a backorder.
 */
public record Confirm(String requestId) implements Step {
  @Override
  public Operation operation() {
    return Operation.CONFIRM;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, requestId, List.of());
  }

  @Override
  public boolean hidesCounters() {
    return false;
  }

  @Override
  public List<Charge> reach(Command command, Request hold) {
    return hold.knownToCounters();
  }

  @Override
  public Verdict apply(Command command, Request hold, RequestState next, Books books) {
    return books.close(command, hold, next, new Posting(books.applied(List.of()), hold.charges()));
  }
}
