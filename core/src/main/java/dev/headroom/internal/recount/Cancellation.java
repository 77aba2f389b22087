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
 * so unless all its units are free, the cancel is made on a {@link Rerun} from the delivery on.
 * Where there can be none, the units that cover no debt are a loss of the item.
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
    Rerun rerun =
        withdrawal.needsSales() && version >= 0
            ? Rerun.after(item, version, List.of(), true).orElse(null)
            : null;
    if (rerun == null) {
      return !withdrawal.isBlocked();
    }
    TwinRun.Cancelled onTwin = rerun.run().cancel(delivery);
    booking =
        () -> {
          List<Piece> units =
              new ArrayList<>(withdrawal.follow(onTwin.reopened(), rerun.firstDebt()));
          units.addAll(onTwin.units());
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
