package dev.headroom.internal.commit;

import dev.headroom.Rule;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.plan.Account;
import dev.headroom.spi.CounterRow;
import dev.headroom.spi.WriteSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * How a plan's counters are written: what it takes goes through the conditional UPDATE, and the
 * rest is overwritten. The components are those of a {@link WriteSet}.
 */
record CounterWrites(List<CounterRow> before, List<WriteSet.Take> takes, List<CounterRow> after) {
  /** Details in a take save writing its row twice, but the statement must stay small. */
  private static final int MAX_DETAILS_IN_A_TAKE = 1 << 18;

  static CounterWrites of(List<Account> accounts) {
    CounterWrites writes =
        new CounterWrites(new ArrayList<>(0), new ArrayList<>(accounts.size()), new ArrayList<>(0));
    int detailsLeft = MAX_DETAILS_IN_A_TAKE;
    for (Account account : accounts) {
      CounterRow row = account.before();
      CounterRow last = account.current();
      CounterRow roomy = account.beforeTake();
      if (roomy != null) {
        if (!Rule.canDeduct(roomy.limit(), roomy.used(), account.taken())) {
          throw new IllegalStateException("The plan takes more than there is of " + row.id());
        }
        // Only a new limit must be written first. What came back is netted off what is taken.
        if (roomy.limit().compareTo(row.limit()) != 0) {
          row = roomy;
          writes.before.add(row);
        }
        BigDecimal net = roomy.used().add(account.taken()).subtract(row.used());
        boolean setsDetails =
            !last.details().equals(row.details()) && last.details().length() <= detailsLeft;
        WriteSet.Take take =
            new WriteSet.Take(row.id(), Amounts.plain(net), setsDetails ? last.details() : "");
        detailsLeft -= take.details().length();
        writes.takes.add(take);
        row = take.appliedTo(row);
      }
      if (!row.equals(last)) {
        writes.after.add(last);
      }
    }
    return writes;
  }
}
