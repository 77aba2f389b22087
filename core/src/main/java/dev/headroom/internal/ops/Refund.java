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
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.Step;
import dev.headroom.spi.CounterId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives back a part of a deduction, of a confirmed hold or of what was captured. */
public record Refund(String refundId, String requestId, List<Line> lines) implements Step {
  @Override
  public Operation operation() {
    return Operation.REFUND;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, "refundId", refundId, requestId, in.referring(lines));
  }

  @Override
  public List<Charge> reach(Command command, Request original) {
    if (!original.captured().isEmpty()) {
      return Step.super.reach(command, original);
    }
    Set<CounterId> listed =
        command.charges().stream().map(Charge::series).collect(Collectors.toSet());
    return original.charges().stream().filter(charge -> listed.contains(charge.series())).toList();
  }

  @Override
  public Verdict apply(Command command, Request original, RequestState next, Books books) {
    boolean isFinal = next == RequestState.APPLIED || next == RequestState.CONFIRMED;
    List<Charge> kept = original.sold();
    List<Charge> back = Compensation.inWindowsOf(command, kept);
    List<ClaimChange> portions = books.portions(kept, false, back, true);
    if (portions == null) {
      return books.rejected(Reason.EXCEEDS_ORIGINAL);
    }
    Posting posting = books.amend(command, portions, false);
    Request rest =
        isFinal
            ? original.with(posting.charges(), List.of())
            : original.with(original.charges(), posting.charges());
    books.put(
        requireNonNull(command.target()),
        rest.changed(next, rest.charges(), rest.deadline(), books.now()));
    return posting.verdict();
  }
}
