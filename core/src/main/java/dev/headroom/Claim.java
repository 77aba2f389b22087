package dev.headroom;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.util.List;

/**
 * The units that one sale or hold has now of one item, or of one named lot.
 *
 * @param requestId the request's id
 * @param counter the item, or the lot
 * @param amount all that the request holds, or has bought and not given back
 * @param held how much of the amount is held, and not sold
 * @param lots which lots the amount comes from, in spending order
 * @param owed how much of the amount is a backorder that no lot has covered yet
 */
public record Claim(
    String requestId,
    Counter counter,
    BigDecimal amount,
    BigDecimal held,
    List<Units> lots,
    BigDecimal owed) {
  /** Copies the list, and drops the amounts' trailing zeros. */
  public Claim {
    amount = Amounts.plain(amount);
    held = Amounts.plain(held);
    lots = List.copyOf(lots);
    owed = Amounts.plain(owed);
  }

  /** Returns what to pass to {@link Headroom#claims} to continue after this claim. */
  public String cursor() {
    return requestId;
  }
}
