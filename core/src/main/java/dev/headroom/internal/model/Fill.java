package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/**
 * Stock that went to backorders, and that returns to its lot if they are given back.
 *
 * @param shortage the time by which those backorders are known; see {@link Part#BACKORDERED}
 * @param lapsesAt the deadline of its lot, or never
 * @param amount how much
 * @param after how much of that shortage must be given back before any of this returns
 */
public record Fill(long shortage, long lapsesAt, BigDecimal amount, BigDecimal after) {
  public Fill {
    amount = Amounts.plain(amount);
    after = Amounts.plain(after);
  }

  public Fill of(BigDecimal other) {
    return new Fill(shortage, lapsesAt, other, after);
  }
}
