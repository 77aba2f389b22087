package dev.headroom.internal.rules;

import dev.headroom.internal.Amounts;
import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An amount of one counter, as the ledger keeps it. Lists of charges are in lock order. */
public record Charge(Key counter, BigDecimal amount) {
  public Charge {
    amount = Amounts.plain(amount);
  }

  Key series() {
    return CounterKeys.seriesOf(counter);
  }

  boolean isZero() {
    return amount.signum() == 0;
  }

  /** Returns the amounts whatever their windows, which is how callers name them. */
  static Map<Key, BigDecimal> bySeries(List<Charge> charges) {
    Map<Key, BigDecimal> amounts = new HashMap<>();
    charges.forEach(charge -> amounts.put(charge.series(), charge.amount));
    return amounts;
  }
}
