package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import dev.headroom.spi.CounterId;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An amount of one counter, as the ledger keeps it. Lists of charges are in lock order. */
public record Charge(CounterId counter, BigDecimal amount) {
  public Charge {
    amount = Amounts.plain(amount);
  }

  public CounterId series() {
    return counter.series();
  }

  public boolean isZero() {
    return amount.signum() == 0;
  }

  /** Returns the amounts whatever their windows, which is how callers name them. */
  public static Map<CounterId, BigDecimal> bySeries(List<Charge> charges) {
    Map<CounterId, BigDecimal> amounts = new HashMap<>();
    charges.forEach(charge -> amounts.put(charge.series(), charge.amount));
    return amounts;
  }
}
