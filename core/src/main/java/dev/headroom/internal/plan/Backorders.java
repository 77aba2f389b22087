package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Fill;
import dev.headroom.internal.model.Part;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What an item has sold without having it, and the lots that have filled that. A delivery cannot
 * lock the requests that it fills, so each request only notes its shortage: the stretch of time
 * from the first backorder until none is open. One that is given back undoes the end of its
 * shortage, as if it had never been placed: first what is still owed, then the latest fills.
 */
final class Backorders {
  /** Fills are kept in the counter's row, so they are bounded as lots are. */
  private static final int MAX_FILLS = 1_000;

  private final List<Fill> fills;
  private long shortages;
  private BigDecimal owed;
  private boolean isShort;

  /** The spare stock is what is neither sold nor held; negative during a shortage. */
  Backorders(long shortages, List<Fill> fills, BigDecimal spare) {
    this.shortages = shortages;
    this.fills = new ArrayList<>(fills);
    owed = spare.negate().max(ZERO);
    isShort = spare.signum() < 0;
  }

  Part place(BigDecimal amount) {
    return new Part(present(), amount);
  }

  private long present() {
    return Part.BACKORDERED + shortages;
  }

  /** Returns the charge with the lots that filled its backorders in place of those. */
  Charge withdraw(Charge back) {
    if (back.parts().stream().noneMatch(Part::isBackorder)) {
      return back;
    }
    SortedMap<Long, BigDecimal> lots = new TreeMap<>();
    for (Part part : back.parts()) {
      if (part.isBackorder()) {
        BigDecimal unfilled = part.lapsesAt() == present() ? owed.min(part.amount()) : ZERO;
        owed = owed.subtract(unfilled);
        unfill(part.lapsesAt(), part.amount().subtract(unfilled), lots);
      } else {
        lots.merge(part.lapsesAt(), part.amount(), BigDecimal::add);
      }
    }
    return back.with(Part.listOf(lots), back.resets());
  }

  private void unfill(long shortage, BigDecimal amount, SortedMap<Long, BigDecimal> lots) {
    BigDecimal rest = amount;
    for (int i = fills.size() - 1; i >= 0 && rest.signum() > 0; i--) {
      Fill fill = fills.get(i);
      if (fill.shortage() == shortage) {
        BigDecimal some = fill.amount().min(rest);
        rest = rest.subtract(some);
        fills.set(i, fill.of(fill.amount().subtract(some)));
        if (fill.lapsesAt() != Micros.NEVER) {
          lots.merge(fill.lapsesAt(), some, BigDecimal::add);
        }
      }
    }
    fills.removeIf(fill -> fill.amount().signum() == 0);
  }

  /**
   * Fills what is owed from what has arrived or come back, with the lots last. Returns whether
   * anything that is stored has changed.
   */
  boolean fill(BigDecimal spare, Lapsing lots) {
    if (!isShort && spare.compareTo(lots.sum()) >= 0) {
      return false;
    }
    List<Part> ofLots = lots.takeFirst(lots.sum().subtract(spare.max(ZERO)));
    BigDecimal stillOwed = spare.negate().max(ZERO);
    BigDecimal undated = owed.subtract(stillOwed).subtract(Part.sum(ofLots));
    // Whatever lies below a shortage's first fill has no deadline.
    boolean hadFills = !fills.isEmpty() && fills.get(fills.size() - 1).shortage() == present();
    if (hadFills && undated.signum() > 0) {
      note(new Part(Micros.NEVER, undated));
    }
    if (isShort) {
      ofLots.forEach(this::note);
    }
    boolean ends = isShort && stillOwed.signum() == 0;
    shortages += ends ? 1 : 0;
    owed = stillOwed;
    isShort = stillOwed.signum() > 0;
    return ends || hadFills || !ofLots.isEmpty();
  }

  private void note(Part part) {
    Fill last = fills.isEmpty() ? null : fills.get(fills.size() - 1);
    if (last != null && last.shortage() == present() && last.lapsesAt() == part.lapsesAt()) {
      fills.set(fills.size() - 1, last.of(last.amount().add(part.amount())));
    } else {
      fills.add(new Fill(present(), part.lapsesAt(), part.amount()));
    }
    if (fills.size() > MAX_FILLS) {
      fills.remove(0);
    }
  }

  long shortages() {
    return shortages;
  }

  List<Fill> fills() {
    return List.copyOf(fills);
  }
}
