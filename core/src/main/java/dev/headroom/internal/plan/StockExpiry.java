package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.Operation;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.Figures;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expires an item's lots and holds in the order of their deadlines, with an entry for each. */
final class StockExpiry {
  private final StockAccount item;
  private final Inventory inventory;

  /** The instant whose holds are being given back. Only all of them together cover what is owed. */
  private long expiring;

  /** Null unless some of that instant's holds have been given back, and debts not yet covered. */
  private Details.@Nullable Unswept unswept;

  StockExpiry(StockAccount item, Details.@Nullable Unswept unswept) {
    this.item = item;
    this.unswept = unswept;
    inventory = item.inventory();
    expiring = item.before().nextDue();
  }

  Details.@Nullable Unswept unswept() {
    return unswept;
  }

  void giveBack(HoldRow hold, long due) {
    if (unswept == null || due != expiring) {
      finishInstant();
      expireLots(due - 1);
      expiring = due;
      unswept = new Details.Unswept(new Figures(item.limit, item.used), item.withheld());
      expireLots(due);
    }
    String request = hold.request().text();
    List<Piece> back = inventory.piecesOf(Charge.of(item.id, List.of(hold)), true);
    BigDecimal gone = Piece.sum(inventory.giveBack(request, back, due)).negate();
    BigDecimal change = item.atMostUsed(hold.amount().negate());
    item.enter(expiry(request, change, gone, due).with(Piece.trace(Piece.negated(back))));
  }

  /** While holds are left due, the item's time stops where the next of them will continue. */
  void passTime(long now, long firstDeadlineLeft) {
    if (firstDeadlineLeft > now || firstDeadlineLeft != expiring) {
      finishInstant();
    }
    expireLots(Math.min(now, firstDeadlineLeft - 1));
  }

  private void finishInstant() {
    if (unswept == null) {
      return;
    }
    unswept = null;
    inventory.cover();
    // The instant's last entry reports what has been covered.
    List<Entry> entries = item.entries;
    Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
    item.enter(expiry("", ZERO, ZERO, expiring));
    if (last != null) {
      Entry covering = entries.get(entries.size() - 1);
      item.keepEntries(entries.size() - 1);
      entries.set(
          entries.size() - 1,
          last.returning(Part.plus(last.returned(), covering.returned()))
              .with(last.trace().holding(Part.plus(last.trace().held(), covering.trace().held()))));
    }
  }

  private void expireLots(long time) {
    Shelf shelf = inventory.shelf();
    while (shelf.nextDeadline() <= time) {
      long deadline = shelf.nextDeadline();
      Piece gone = shelf.lapseNext().negated();
      item.enter(expiry("", ZERO, gone.amount(), deadline).with(Piece.trace(List.of(gone))));
    }
  }

  private static Entry expiry(String request, BigDecimal used, BigDecimal limit, long due) {
    return new Entry(Operation.EXPIRE, request, null, used, limit).dueAt(due);
  }
}
