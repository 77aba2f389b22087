package dev.headroom.internal.model;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/**
 * The details of a counter that cannot be summed from its history. Each page repeats them, so that
 * a repair can rebuild a lost row.
 *
 * @param paused whether the whole counter is
 * @param latest the latest deadline that an item has received, or 0
 * @param lastAge the {@link LotInfo#age} of its newest lot
 * @param undatedAge that of its stock without a name or a deadline
 * @param firstDebt no debt before this number is still owed
 * @param nextDebt the number of the next one
 * @param owed the sum of what is
 */
public record State(
    boolean paused,
    long latest,
    long lastAge,
    long undatedAge,
    long firstDebt,
    long nextDebt,
    BigDecimal owed) {
  public static final State NONE = new State(false, 0, 0, 0, 0, 0, ZERO);
  public static final State PAUSED = new State(true, 0, 0, 0, 0, 0, ZERO);

  public State {
    owed = Amounts.plain(owed);
  }
}
