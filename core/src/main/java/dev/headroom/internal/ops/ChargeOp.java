package dev.headroom.internal.ops;

import dev.headroom.Demand;
import dev.headroom.Operation;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import java.util.List;

/** Records what has already happened, whatever the limits. */
public record ChargeOp(String requestId, List<? extends Demand> lines) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.CHARGE;
  }

  @Override
  public Command check(Arguments in) {
    return in.demanding(this, requestId, lines);
  }

  @Override
  public boolean usesOwnLimits() {
    return true;
  }

  @Override
  public Posting apply(Command command, Books books) {
    return books.take(command, false);
  }
}
