package dev.headroom.docs.recipes;

import dev.headroom.Counter;
import dev.headroom.Draw;
import dev.headroom.Headroom;
import dev.headroom.Limit;
import dev.headroom.Movement;
import dev.headroom.Outcome;
import dev.headroom.Stock;
import dev.headroom.Window;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;

record Credits(Headroom headroom, String customer) {
  static final Limit ALLOWANCE =
      Limit.named("allowance").per(Window.month(ZoneOffset.UTC)).of(1_000);
  static final Stock CREDIT = Stock.named("credit");
  static final long MAX_ROLLOVER = 300;

  Outcome buy(String purchaseId, long amount) {
    return headroom.restock(purchaseId, credit().line(amount));
  }

  Outcome spend(String usageId, long amount) {
    return headroom.deduct(usageId, Draw.of(amount).from(ALLOWANCE.counter(customer), credit()));
  }

  /** Turns what is left of a finished month into credit that lasts through the next. */
  Outcome rollOver(YearMonth month) {
    String id = "rollover/" + customer + "/" + month;
    Counter finished = ALLOWANCE.counter(customer).at(startOf(month));
    Outcome.Applied taken =
        headroom.deduct(id + "/out", Draw.of(MAX_ROLLOVER).from(finished).atLeast(0)).orThrow();
    BigDecimal amount =
        taken.movements().stream()
            .map(Movement::usedChange)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return headroom.restock(id + "/in", credit().line(amount), startOf(month.plusMonths(2)));
  }

  Counter credit() {
    return CREDIT.counter(customer);
  }

  private static Instant startOf(YearMonth month) {
    return month.atDay(1).atStartOfDay(ZoneOffset.UTC).toInstant();
  }
}
