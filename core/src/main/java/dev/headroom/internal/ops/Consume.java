package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Op;
import java.util.List;

/** A deduction without an id. */
public record Consume(List<Line> lines) implements Op.OfUser {
  @Override
  public Operation operation() {
    return Operation.CONSUME;
  }

  @Override
  public String requestId() {
    return "";
  }

  @Override
  public Command check(Arguments in) {
    return in.withoutId(this, in.lines(lines));
  }

  @Override
  public boolean onlyTakes() {
    return true;
  }

  @Override
  public Decision decide(Command command, Books books) {
    return new Decision.Decided(books.take(command, true).verdict(), false);
  }
}
