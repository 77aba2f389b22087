package dev.headroom.internal.ops;

import static java.util.Objects.requireNonNull;

import dev.headroom.RequestState;
import dev.headroom.internal.Amounts;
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

/**
 * A step that changes what an open hold consists of. A counter that it has already keeps its
 * window.
 */
interface Resize extends Step {
  /** Returns what the hold is to consist of. */
  List<Charge> wanted(List<Charge> held, List<Charge> lines);

  /** Returns the changes of its claims that lead there. */
  List<ClaimChange> amendments(List<Charge> held, List<Charge> lines, Books books);

  @Override
  default boolean usesOwnLimits() {
    return true;
  }

  @Override
  default boolean addsCounters() {
    return true;
  }

  @Override
  default Verdict apply(Command command, Request hold, RequestState next, Books books) {
    List<Charge> lines = Compensation.inWindowsOf(command, hold.charges());
    List<Charge> wanted =
        Arguments.bounded("the lines of a hold", wanted(hold.charges(), lines), 1);
    wanted.forEach(charge -> Amounts.checked("the held amount", charge.amount()));
    Set<CounterId> counters = Charge.amounts(lines).keySet();
    books
        .limits()
        .updateLimits(
            command,
            command.items().stream().filter(item -> counters.contains(item.id())).toList());
    Posting posting =
        books.amend(command, amendments(hold.charges(), lines, books), true).until(hold.deadline());
    if (posting.verdict().isApplied()) {
      Set<CounterId> listed = Charge.amounts(wanted).keySet();
      List<Charge> held =
          posting.charges().stream().filter(charge -> listed.contains(charge.counter())).toList();
      books.put(
          requireNonNull(command.target()),
          hold.holding(held, operation(), books.token(), books.now()));
    }
    return posting.verdict();
  }
}
