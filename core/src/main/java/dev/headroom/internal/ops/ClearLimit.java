package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.LimitAccount;
import dev.headroom.internal.plan.LimitUpdates;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.util.List;

/** Ends an override, and returns the limit to what its source gives. */
public record ClearLimit(String requestId, Counter counter) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.CLEAR_LIMIT;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(this, requestId, in.limitLine("clearLimit", counter, ZERO));
  }

  @Override
  public Posting apply(Command command, Books books) {
    CallLine item = command.items().get(0);
    LimitAccount account = books.limit(item.id());
    ResolvedLimit resolved = books.limits().resolved(item);
    boolean overridden = account.figures().source() == CounterRow.Source.OVERRIDE;
    if (overridden
        && !account.hasFixedAmount(resolved)
        && resolved.source() == CounterRow.Source.FUNCTION
        && (resolved.mayAsk() || resolved.amount() == null)) {
      throw LimitUpdates.withoutLimit(item, resolved);
    }
    books.limits().updateLimits(command, command.items());
    BigDecimal change =
        overridden ? account.endOverride(resolved).subtract(account.figures().limit()) : ZERO;
    return Posting.of(books.changeLimits(command, List.of(item.charge().of(change))));
  }
}
