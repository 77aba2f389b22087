package dev.headroom.internal.ops;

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
import dev.headroom.internal.plan.ClaimChange;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Compensation;
import dev.headroom.internal.plan.Step;
import java.util.List;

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
    List<ClaimChange> portions = books.portions(hold.charges(), true, asked, false);
    if (portions == null) {
      return books.rejected(Reason.EXCEEDS_ORIGINAL);
    }

    portions.forEach(each -> books.holds().sold(command, hold, each.back(), each.pieces()));
    List<Charge> kept = Charge.nonZero(portions.stream().map(ClaimChange::back).toList());
    List<Charge> rest = portions.stream().map(ClaimChange::stays).toList();
    books.put(
        requireNonNull(command.target()),
        hold.with(rest, Charge.plus(hold.captured(), kept))
            .holding(rest, operation(), books.token(), books.now()));
    return books.applied(List.of()).until(hold.deadline());
  }
}
