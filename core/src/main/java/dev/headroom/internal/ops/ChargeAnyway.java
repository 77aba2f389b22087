package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import java.util.List;

/** Records what has already happened, whatever the limits. */
public record ChargeAnyway(String requestId, List<Line> lines) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.CHARGE;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(this, requestId, in.lines(lines));
  }

  @Override
  public boolean meetsOwnLimits() {
    return true;
  }

  @Override
  public Posting apply(Command command, Books books) {
    books.limits().meet(command, command.items());
    return books.changeAnyway(command, List.of(), command.charges());
  }
}
