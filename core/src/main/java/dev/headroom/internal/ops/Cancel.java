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
import dev.headroom.internal.recount.Cancellation;
import dev.headroom.internal.recount.Item;
import dev.headroom.internal.stock.Withdrawal;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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

  private static boolean isDelivery(Request target) {
    return Trait.DELIVERS.appliesTo(target.operation());
  }

  @Override
  public boolean mayReadHistory(@Nullable Request target) {
    return target != null && isDelivery(target);
  }

  @Override
  public Verdict apply(Command command, Request target, RequestState next, Books books) {
    if (!isDelivery(target)) {
      // What is held is sold first, so that one movement gives back all.
      List<Charge> held = target.held(books.now());
      books.holds().sold(command, target, held);
      List<ClaimChange> back = books.towards(Charge.plus(held, target.sold()), false, List.of());
      return giveBack(command, target.with(target.charges(), List.of()), back, next, books);
    }
    List<CounterRejection> rejections = new ArrayList<>(0);
    List<CounterRejection> cannotReturn = new ArrayList<>(0);
    List<Supplier<Verdict.Effect>> bookings = new ArrayList<>();
    for (Charge receipt : target.charges()) {
      if (!receipt.isZero() || !receipt.parts().isEmpty()) {
        StockAccount account = books.stock(receipt.counter());
        Item item = books.withItsPast(account.id());
        long version = LedgerRow.OfHistory.versionAt(target.firstPage(account.id())) - 1;
        Cancellation cancel = new Cancellation(item, requestId, receipt, version);
        Withdrawal withdrawal = cancel.withdrawal();
        BigDecimal change = withdrawal.change();
        BigDecimal least = account.figures().floor().min(ZERO).subtract(change);
        if ((change.signum() < 0 && account.onHandUpTo(least, item.holders()).compareTo(least) < 0)
            || !cancel.decide()) {
          rejections.add(
              account.rejection(Reason.INSUFFICIENT, null, withdrawal.amount(), withdrawal.free()));
        }
        // The cancel of a transfer only moves units. Those that went back to an expired lot would
        // vanish.
        BigDecimal gone = receipt.amount().add(change).negate();
        if (gone.signum() > 0) {
          cannotReturn.add(account.rejection(Reason.INSUFFICIENT, null, gone, ZERO));
        }
        bookings.add(
            () ->
                account.changeStock(
                    command.entry(ZERO, change).with(cancel.detail()), cancel.book()));
      }
    }
    if (rejections.isEmpty()) {
      rejections = cannotReturn;
    }
    return rejections.isEmpty()
        ? books.close(
            command,
            target,
            next,
            Posting.of(books.applied(bookings.stream().map(Supplier::get).toList())))
        : books.reject(command, rejections);
  }
}
