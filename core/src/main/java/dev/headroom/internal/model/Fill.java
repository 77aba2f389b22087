package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;

/**
 * Stock that went to backorders, and that returns to its lot if they are given back.
 *
 * @param shortage the time by which those backorders are known; see {@link Part#BACKORDERED}
 * @param lapsesAt the deadline of its lot, or never
 * @param amount how much
 */
public record Fill(long shortage, long lapsesAt, BigDecimal amount) {
  public Fill {
    amount = Amounts.plain(amount);
  }

  public Fill of(BigDecimal other) {
    return new Fill(shortage, lapsesAt, other);
  }
}
