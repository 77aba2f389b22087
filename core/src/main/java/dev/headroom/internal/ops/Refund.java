package dev.headroom.internal.ops;

import static java.util.Objects.requireNonNull;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.Writes;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Compensation;
import dev.headroom.internal.plan.Step;
import dev.headroom.spi.CounterId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives back a part of a deduction or a confirmed hold. */
public record Refund(String refundId, String requestId, List<Line> lines) implements Step {
  @Override
  public Operation operation() {
    return Operation.REFUND;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.refund(refundId, requestId, lines);
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, "refundId", refundId, requestId, in.referring(lines));
  }

  @Override
  public List<Charge> reach(Command command, Request original) {
    Map<CounterId, ?> named = Charge.bySeries(command.charges());
    return original.charges().stream()
        .filter(charge -> named.containsKey(charge.series()))
        .toList();
  }

  @Override
  public Verdict apply(Command command, Request original, RequestState next, Books books) {
    Optional<List<Charge>> rest = Compensation.less(original.charges(), command.charges());
    if (rest.isEmpty()) {
      return books.rejected(Reason.EXCEEDS_ORIGINAL);
    }
    Verdict verdict = books.applyAnyway(command, books.changes(original, rest.get()));
    books.put(
        requireNonNull(command.target()),
        original.changed(next, rest.get(), original.deadline(), books.now()));
    return verdict;
  }
}
