package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Line;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Compensation;
import dev.headroom.internal.plan.Step;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * Keeps a part of an open hold. It moves no balance, but locks the counters, so that no sweep
 * deletes a row that it has changed.
 */
public record Capture(String captureId, String requestId, List<Line> lines) implements Step {
  @Override
  public Operation operation() {
    return Operation.CAPTURE;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, "captureId", captureId, requestId, in.referring(lines));
  }

  @Override
  public Verdict apply(Command command, Request hold, RequestState next, Books books) {
    List<Charge> asked = Compensation.inWindowsOf(command, hold.charges());
    if (Compensation.exceeds(asked, hold.charges())) {
      return books.rejected(Reason.EXCEEDS_ORIGINAL);
    }
    Map<CounterId, BigDecimal> amounts = Charge.amounts(asked);
    List<Charge> kept =
        hold.charges().stream()
            .map(held -> held.first(amounts.getOrDefault(held.counter(), ZERO)))
            .filter(part -> !part.isZero())
            .toList();
    List<Charge> rest = Charge.plus(hold.charges(), Compensation.negated(kept));
    books.put(
        requireNonNull(command.target()),
        hold.with(rest, Charge.plus(hold.captured(), kept))
            .changed(next, rest, hold.deadline(), books.now()));
    books.heldUntilNow(command, hold, kept);
    return books.applied(List.of()).until(hold.deadline());
  }
}
