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
 * @param changeRows how many rows of {@link Changes} it has written
 * @param hasStandIns whether a debt may stand in for units that a sale has on its record
 */
public record State(
    boolean paused,
    long latest,
    long lastAge,
    long undatedAge,
    long firstDebt,
    long nextDebt,
    BigDecimal owed,
    long changeRows,
    boolean hasStandIns) {
  public static final State NONE = new State(false, 0, 0, 0, 0, 0, ZERO, 0, false);
  public static final State PAUSED = new State(true, 0, 0, 0, 0, 0, ZERO, 0, false);

  public State {
    owed = Amounts.plain(owed);
  }

  /** Returns whether it is a page's state. A capture or a confirm logs changes and adds no page. */
  public boolean follows(State ofPage) {
    return changeRows >= ofPage.changeRows
        && ofPage.equals(
            new State(
                paused,
                latest,
                lastAge,
                undatedAge,
                firstDebt,
                nextDebt,
                owed,
                ofPage.changeRows,
                hasStandIns));
  }
}
