package dev.headroom.internal.ops;

import dev.headroom.Operation;
import dev.headroom.Writes;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Command;
import java.util.List;

/** Gives back a hold. */
public record Release(String requestId) implements Undo {
  @Override
  public Operation operation() {
    return Operation.RELEASE;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.release(requestId);
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, requestId, List.of());
  }
}
