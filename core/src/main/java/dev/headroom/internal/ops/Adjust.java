package dev.headroom.internal.ops;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.ClaimChange;
import dev.headroom.internal.plan.Command;
import java.util.List;

/** Makes an open hold consist of other lines. */
public record Adjust(String changeId, String requestId, List<Line> lines) implements Resize {
  @Override
  public Operation operation() {
    return Operation.ADJUST;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, "changeId", changeId, requestId, in.lines(lines));
  }

  @Override
  public List<Charge> wanted(List<Charge> held, List<Charge> lines) {
    return lines;
  }

  @Override
  public List<ClaimChange> amendments(List<Charge> held, List<Charge> lines, Books books) {
    return books.towards(held, true, lines);
  }
}
