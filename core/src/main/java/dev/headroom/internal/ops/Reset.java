package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.LimitAccount;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import java.util.List;

/** Wipes all that is used of a limit and not held. */
public record Reset(String requestId, Counter counter) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.RESET;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(this, requestId, in.limitLine("reset", counter, ZERO));
  }

  @Override
  public boolean usesOwnLimits() {
    return true;
  }

  @Override
  public boolean readsOpenHolds() {
    return true;
  }

  @Override
  public Posting apply(Command command, Books books) {
    books.limits().updateLimits(command, command.items());
    Charge line = command.charges().get(0);
    LimitAccount account = books.limit(line.counter());
    return Posting.of(
        books
            .holds()
            .openToSpare(line.counter())
            .map(open -> books.applied(List.of(account.reset(command, line, open, books.now()))))
            .orElseGet(() -> books.rejected(Reason.TOO_MANY)));
  }
}
