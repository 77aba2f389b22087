package dev.headroom.internal.ops;

import dev.headroom.Counter;
import dev.headroom.Operation;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.model.CallLine;
import dev.headroom.internal.model.ResolvedLimit;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.LimitAccount;
import dev.headroom.internal.plan.NewRequest;
import dev.headroom.internal.plan.Posting;
import dev.headroom.spi.CounterRow;
import java.math.BigDecimal;
import java.util.List;

/** Overrides a limit's source for the current window. It never waits for a limit function. */
public record SetLimit(String requestId, Counter counter, BigDecimal limit) implements NewRequest {
  @Override
  public Operation operation() {
    return Operation.SET_LIMIT;
  }

  @Override
  public Command check(Arguments in) {
    return in.request(
        this, requestId, in.limitLine("setLimit", counter, Amounts.checked("limit", limit)));
  }

  @Override
  public Posting apply(Command command, Books books) {
    CallLine item = command.items().get(0);
    LimitAccount account = books.limit(item.id());
    books.limits().requireKept(item);
    ResolvedLimit resolved = books.limits().resolved(item);
    // The change must not depend on whether this instance has cached a result.
    BigDecimal amount = resolved.source() == CounterRow.Source.FUNCTION ? null : resolved.amount();
    boolean isFromASource = amount != null || !account.figures().isBlank();
    // What a refilling limit starts with is counted from the amount at which it opens.
    if (amount == null && item.id().isRefilling() && account.figures().isBlank()) {
      amount = item.amount();
    }
    if (!item.counter().namesWindow() || !item.keepsItsLimit(account.figures(), books.now())) {
      account.updateLimit(
          requestId,
          item,
          new ResolvedLimit(resolved.definition(), resolved.source(), amount),
          books.now());
    }
    account.beginOverride(isFromASource);
    return Posting.of(
        books.changeLimits(
            command, List.of(item.charge().of(item.amount().subtract(account.figures().limit())))));
  }
}
