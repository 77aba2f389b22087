package dev.headroom.internal.model;

import dev.headroom.internal.Amounts;
import java.math.BigDecimal;
import java.util.List;

/**
 * What an item did not have for one request, and what has covered that since. It is kept with the
 * item, because a delivery cannot lock the requests that it covers.
 *
 * @param number its place in the item's queue
 * @param held whether it is the share that is held; a capture splits a debt in two
 * @param request empty for the item's own debt, and for one that requests of format 2 share
 * @param owed what is still missing
 * @param covers the rest, by lot
 * @param movedTo its new number, if it has been moved back in the queue; else 0
 */
public record Debt(
    long number, boolean held, String request, BigDecimal owed, List<Part> covers, long movedTo) {
  /** So many debts share a row, so that a delivery to very many writes few. */
  public static final int PER_PAGE = 100;

  public Debt {
    owed = Amounts.plain(owed);
  }

  public Debt(long number, boolean held, String request, BigDecimal owed, List<Part> covers) {
    this(number, held, request, owed, covers, 0);
  }

  /** Adds a signed amount to one lot's share, or to what is {@link LotInfo#OWED}. */
  public Debt plus(long lot, BigDecimal amount) {
    return lot == LotInfo.OWED
        ? new Debt(number, held, request, owed.add(amount), covers)
        : new Debt(number, held, request, owed, Part.plus(covers, List.of(new Part(lot, amount))));
  }

  /** Returns it with so much less owed, and so much more of a lot. */
  public Debt covered(long lot, BigDecimal amount) {
    return plus(lot, amount).plus(LotInfo.OWED, amount.negate());
  }

  public boolean isEmpty() {
    return owed.signum() == 0 && covers.isEmpty() && movedTo == 0;
  }
}
