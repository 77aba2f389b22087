package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Units;
import dev.headroom.internal.Amounts;
import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.util.List;

/**
 * What a change says beside its two amounts. For most counters that is nothing.
 *
 * @param lots as a movement lists them; in a shortfall, the lot that it is about
 * @param owed as in a movement
 * @param held what it changed of the held units, by the keys of their lots, for earlier levels
 * @param withheld what was paused afterwards
 * @param paused whether the whole counter was
 */
public record Trace(
    List<Units> lots, BigDecimal owed, List<Part> held, BigDecimal withheld, boolean paused) {
  public static final Trace NONE = new Trace(List.of(), ZERO);

  public Trace {
    owed = Amounts.plain(owed);
    withheld = Amounts.plain(withheld);
  }

  public Trace(List<Units> lots, BigDecimal owed) {
    this(lots, owed, List.of(), ZERO, false);
  }

  public static Trace naming(String lot) {
    return new Trace(List.of(LotInfo.of(lot, Micros.NEVER).units(ZERO)), ZERO);
  }

  public Trace withholding(BigDecimal amount, boolean isPaused) {
    return amount.compareTo(withheld) == 0 && isPaused == paused
        ? this
        : new Trace(lots, owed, held, amount, isPaused);
  }

  public Trace holding(List<Part> changes) {
    return changes.equals(held) ? this : new Trace(lots, owed, changes, withheld, paused);
  }
}
