package dev.headroom.internal.ops;

import static java.util.Objects.requireNonNull;

import dev.headroom.Line;
import dev.headroom.Operation;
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
import java.util.Set;
import java.util.stream.Collectors;

/** Makes an open hold consist of other lines. A counter that it has already keeps its window. */
public record Adjust(String changeId, String requestId, List<Line> lines) implements Step {
  @Override
  public Operation operation() {
    return Operation.ADJUST;
  }

  @Override
  public <R> R on(Writes<R> writes) {
    return writes.adjust(changeId, requestId, lines);
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, "changeId", changeId, requestId, in.lines(lines));
  }

  @Override
  public boolean meetsOwnLimits() {
    return true;
  }

  @Override
  public boolean addsCounters() {
    return true;
  }

  @Override
  public Verdict apply(Command command, Request hold, RequestState next, Books books) {
    List<Charge> wanted = Compensation.inChargedWindows(command.charges(), hold.charges());
    Set<CounterId> counters = wanted.stream().map(Charge::counter).collect(Collectors.toSet());
    books.meetLimits(
        command, command.items().stream().filter(item -> counters.contains(item.id())).toList());
    Verdict verdict =
        books.applyIfFits(command, books.changes(hold, wanted)).until(hold.deadline());
    if (verdict.isApplied()) {
      books.put(
          requireNonNull(command.target()),
          hold.changed(next, wanted, hold.deadline(), books.now()));
    }
    return verdict;
  }
}
