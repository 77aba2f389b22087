package dev.headroom.internal.ops;

import dev.headroom.RequestState;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.ClaimChange;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.Decision;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.Step;
import java.util.List;

/** A step that gives back all that a request has, and may arrive before its request. */
interface Undo extends Step {

  default Verdict giveBack(
      Command command, Request target, List<ClaimChange> back, RequestState next, Books books) {
    Verdict verdict =
        target.wasUndoneEarly()
            ? Request.undoneEarly(operation(), books.now(), books.token()).verdict()
            : books.amend(command, back, false).verdict();
    return books.close(command, target, next, Posting.of(verdict));
  }

  @Override
  default Decision.Decided repeatClosing(Command command, Request.Closing closing, Books books) {
    boolean same = closing.step() == operation() || closing.verdict().early();
    return new Decision.Decided(same ? closing.verdict() : books.applied(List.of()), true);
  }
}
