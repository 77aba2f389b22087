package dev.headroom.internal.ops;

import dev.headroom.Operation;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Step;
import java.time.Duration;
import java.util.List;

/** Makes an open hold's deadline later. It touches no counter. */
public record Extend(String requestId, Duration ttl) implements Step {
  @Override
  public Operation operation() {
    return Operation.EXTEND;
  }

  @Override
  public Command check(Arguments in) {
    Arguments.checkTtl(ttl);
    return in.step(this, requestId, List.of());
  }

  @Override
  public boolean hidesCounters() {
    return false;
  }

  /** With its counter locked, a hold without a row gets one. */
  @Override
  public List<Charge> reach(Command command, Request hold) {
    return hold.lacksItsEmptyRow() ? hold.charges() : List.of();
  }

  @Override
  public boolean asksMoreThan(Command command, Verdict applied, long now) {
    return command.deadlineAsTried(now, ttl) > applied.deadline();
  }

  @Override
  public Verdict apply(Command command, Request hold, RequestState next, Books books) {
    long deadline = Math.max(hold.deadline(), command.deadlineAsTried(books.now(), ttl));
    if (deadline == hold.deadline()) {
      books.nothingChanges();
    }
    // Written even if the deadline stays: writing checks its rows, which show that no other
    // instance has expired it.
    books.put(command.name(), hold.changed(next, hold.charges(), deadline, books.now()));
    return books.applied(List.of()).until(deadline);
  }
}
