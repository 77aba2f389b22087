package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Writes;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Compensation;
import dev.headroom.internal.plan.NewRequest;
import java.util.List;

/** Adds to stock. */
public record Restock(String requestId, List<Line> lines) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.RESTOCK;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.restock(requestId, lines);
  }

  @Override
  public Command check(Arguments in) {
    return in.request(this, requestId, in.stockLines("restock", lines));
  }

  @Override
  public Verdict apply(Command command, Books books) {
    return books.changeLimits(command, Compensation.between(List.of(), command.charges()));
  }
}
