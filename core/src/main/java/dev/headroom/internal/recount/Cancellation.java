package dev.headroom.internal.recount;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Sales;
import dev.headroom.internal.stock.Withdrawal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The cancel of a restock or a transfer on one item. An item does not know which sales have a lot,
 * so if some units are neither free nor cover a debt, the cancel is made on a {@link Rerun} from
 * the delivery on. Where there can be none, those units are a loss of the item.
 */
public final class Cancellation {
  private final Item item;
  private final String delivery;
  private final long version;
  private final Withdrawal withdrawal;
  private Supplier<List<Piece>> booking;

  /** The version is the item's before the delivery, or -1 if that is not known. */
  public Cancellation(Item item, String delivery, Charge receipt, long version) {
    this.item = item;
    this.delivery = delivery;
    this.version = version;
    withdrawal =
        new Withdrawal(
            item.inventory(), item.holders(), Sales.UNKNOWN, delivery, receipt, item.now().at());
    booking = withdrawal::apply;
  }

  public Withdrawal withdrawal() {
    return withdrawal;
  }

  /** Works it out, and changes nothing yet. Returns false if it is blocked. */
  public boolean decide() {
    // A late count may have changed which debts the delivery has covered.
    boolean needsRerun =
        withdrawal.needsSales()
            || (item.now().recounts() > 0 && withdrawal.free().compareTo(withdrawal.amount()) < 0);
    Rerun rerun =
        needsRerun && version >= 0
            ? Rerun.after(item, version, List.of(), true).orElse(null)
            : null;
    if (rerun == null) {
      return !withdrawal.isBlocked();
    }
    Withdrawal onTwin = rerun.withdrawal(delivery);
    booking =
        () -> {
          List<Piece> units = new ArrayList<>(withdrawal.undoWhatIsKnown());
          units.addAll(onTwin.apply());
          var unused = rerun.adopt();
          return units;
        };
    return !onTwin.isBlocked();
  }

  /** Returns the detail of its entry in the history. */
  public Entry.Withdrawn detail() {
    return new Entry.Withdrawn(Math.max(0, version));
  }

  /** Books it, and returns the signed units. */
  public List<Piece> book() {
    return booking.get();
  }
}
