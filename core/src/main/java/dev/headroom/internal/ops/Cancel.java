package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.Reason;
import dev.headroom.RequestState;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Request;
import dev.headroom.internal.model.Trait;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.plan.Arguments;
import dev.headroom.internal.plan.Books;
import dev.headroom.internal.plan.ClaimChange;
import dev.headroom.internal.plan.Command;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.Posting;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Withdrawal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives back all that a deduction or a hold still has, or takes back a restock or a transfer. */
public record Cancel(String requestId) implements Undo {
  @Override
  public Operation operation() {
    return Operation.CANCEL;
  }

  @Override
  public Command check(Arguments in) {
    return in.step(this, requestId, List.of());
  }

  @Override
  public Verdict apply(Command command, Request target, RequestState next, Books books) {
    if (!Trait.DELIVERS.appliesTo(target.operation())) {
      List<ClaimChange> back =
          ClaimChange.plus(
              books.towards(target.held(books.now()), true, List.of()),
              books.towards(target.sold(), false, List.of()));
      return giveBack(command, target.with(target.charges(), List.of()), back, next, books);
    }
    Map<StockAccount, Withdrawal> withdrawals = new LinkedHashMap<>();
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (Charge receipt : target.charges()) {
      if (!receipt.isZero() || !receipt.parts().isEmpty()) {
        StockAccount item = books.stock(receipt.counter());
        Holder.All holders = books.holds().of(receipt.counter());
        Withdrawal withdrawal = new Withdrawal(item.inventory(), holders, receipt, books.now());
        withdrawals.put(item, withdrawal);
        BigDecimal least = item.figures().floor().min(ZERO).subtract(withdrawal.change());
        if (withdrawal.isBlocked()
            || (withdrawal.change().signum() < 0
                && item.onHandUpTo(least, holders).compareTo(least) < 0)) {
          rejections.add(
              item.rejection(Reason.INSUFFICIENT, null, withdrawal.amount(), withdrawal.free()));
        }
      }
    }
    if (!rejections.isEmpty()) {
      return books.reject(command, rejections);
    }
    List<Verdict.Effect> effects = new ArrayList<>();
    withdrawals.forEach(
        (item, each) -> effects.add(item.book(command, each.change(), each.apply())));
    return books.close(command, target, next, Posting.of(books.applied(effects)));
  }
}
