package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Loss;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Sales;
import dev.headroom.internal.stock.Shelf;
import dev.headroom.internal.stock.Withdrawal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes past calls again on a {@link Twin}. Their verdicts stand: each moves the amount that it
 * really moved, and takes what does not fit as a charge would.
 */
final class Calls {
  private final Twin twin;
  private final Inventory inventory;
  private final Shelf shelf;
  private final Map<String, Delivery> deliveries = new HashMap<>();
  private final Takings takings = new Takings();

  /** From each delivery's number up to the next key, the first taking that a cancel reaches. */
  private final NavigableMap<Integer, Integer> firstTakings = new TreeMap<>();

  /** The instant whose holds are being given back. Only all of them together cover debts. */
  private long expiring = Micros.NEVER;

  private int delivered;
  private final Set<Long> lostToExpiry = new HashSet<>();
  private long lastExpiry = Long.MIN_VALUE;

  /** A restock or a transfer, which came after so many others. */
  private record Delivery(Charge receipt, int number) {}

  Calls(Twin twin) {
    this.twin = twin;
    inventory = twin.inventory;
    shelf = inventory.shelf();
    inventory.onCover((request, units) -> takings.add(request, List.of(units)));
  }

  /** Returns the latest deadline to which units have been lost, really or on the twin. */
  long lastExpiry() {
    return lastExpiry;
  }

  /** Lets the time pass, and the expiries before it take their full effect. */
  void passTime(long time) {
    inventory.cover();
    expiring = Micros.NEVER;
    while (shelf.nextDeadline() <= time) {
      noteLost(List.of(shelf.lapseNext()), time);
    }
  }

  /**
   * Notes which of the units that have left the twin's shelf or its holds were past their deadline.
   */
  void noteLost(List<Piece> pieces, long time) {
    for (Piece piece : pieces) {
      LotInfo lot = piece.lot();
      if (lot != null && piece.amount().signum() > 0 && lot.deadline() <= time) {
        noteExpiry(lot);
        lostToExpiry.add(lot.key());
      }
    }
  }

  private void noteExpiry(LotInfo lot) {
    lastExpiry = Math.max(lastExpiry, lot.deadline());
  }

  void make(Event event) {
    boolean isExpiry =
        event instanceof Event.Movement movement
            && movement.entry().operation() == Operation.EXPIRE;
    if (!isExpiry || event.time() != expiring) {
      passTime(event.time());
    }
    if (event instanceof Event.Sale sale) {
      sell(sale.hold(), twin.line(Part.sum(sale.units())).naming(sale.namedLots()));
    } else if (event instanceof Event.Movement movement) {
      movement.expired().forEach(this::noteExpiry);
      make(movement, movement.entry());
    }
    expiring = isExpiry ? event.time() : Micros.NEVER;
  }

  private void make(Event.Movement movement, Entry entry) {
    if (movement.changesAClaim()) {
      changeClaim(movement, entry);
      return;
    }
    switch (entry.operation()) {
      case RESTOCK, TRANSFER -> deliver(movement, entry);
      case CANCEL -> {
        var unused = withdrawal(entry.claimant(), movement.time()).apply();
      }
      case WRITE_OFF -> {
        Loss loss = new Loss(inventory, twin);
        loss.take(twin.line(entry.limitChange().negate()).naming(movement.namedLots()));
        noteLost(loss.finish(), movement.time());
      }
      case SET_DEADLINE, PAUSE, RESUME -> changeLot(movement, entry.operation());
      default -> {
        // A count is run at its own moment, lots expire by the clock, and a floor moves no units.
      }
    }
  }

  private void changeClaim(Event.Movement movement, Entry entry) {
    String request = entry.claimant();
    boolean isHeld = entry.isOfHolds();
    BigDecimal change = entry.usedChange();
    Charge line = twin.line(change.abs()).naming(movement.namedLots());
    Operation operation = entry.operation();
    if (operation == Operation.ADJUST
        || operation == Operation.SETTLE
        || operation == Operation.CONFIRM) {
      List<Piece> back = twin.piecesOf(request, true);
      Charge wanted = twin.line(Piece.sum(back).add(change)).naming(line.lots());
      List<Piece> kept = new ArrayList<>();
      Charge missing = Piece.move(back, wanted, kept);
      if (operation == Operation.CONFIRM) {
        missing = Piece.move(back, twin.line(missing.amount()), kept);
      }
      twin.set(request, true, kept);
      noteLost(inventory.giveBack(request, back, movement.time()), movement.time());
      take(request, true, missing);
    } else if (change.signum() > 0) {
      take(request, isHeld, line);
    } else {
      if (!isHeld) {
        // A confirm of the same instant may have been placed too late.
        sell(request, twin.line(line.amount().subtract(Piece.sum(twin.piecesOf(request, false)))));
      }
      giveBack(request, isHeld, line, movement.time());
    }
  }

  private void take(String request, boolean isHeld, Charge line) {
    if (!line.isZero()) {
      List<Piece> taken = inventory.take(request, isHeld, line);
      twin.add(request, isHeld, taken);
      takings.add(request, taken);
    }
  }

  private List<Piece> remove(String request, boolean isHeld, Charge line, boolean lastFirst) {
    List<Piece> rest = twin.piecesOf(request, isHeld);
    if (lastFirst) {
      Collections.reverse(rest);
    }
    List<Piece> removed = new ArrayList<>();
    Piece.pick(rest, line, removed);
    twin.set(request, isHeld, rest);
    return removed;
  }

  private void giveBack(String request, boolean isHeld, Charge line, long time) {
    List<Piece> back = remove(request, isHeld, line, true);
    noteLost(inventory.giveBack(request, back, time), time);
    if (!back.isEmpty()) {
      takings.add(request, Piece.negated(back));
    }
  }

  void sell(String hold, Charge line) {
    List<Piece> sold = remove(hold, true, line, false);
    inventory.sell(hold, sold);
    twin.add(hold, false, sold);
  }

  /** What a transfer took is a sale here, and what it brought arrives as recorded. */
  private void deliver(Event.Movement movement, Entry entry) {
    List<Piece> units = movement.units(entry.limitChange());
    List<Piece> came = units.stream().filter(piece -> piece.amount().signum() > 0).toList();
    Map<String, BigDecimal> named = new TreeMap<>(movement.namedLots());
    named.replaceAll(
        (name, amount) ->
            amount.min(
                Piece.sum(units.stream().filter(piece -> piece.isOf(name)).toList())
                    .negate()
                    .max(ZERO)));
    Charge left = twin.line(Piece.sum(came).subtract(entry.limitChange())).naming(named);
    take(entry.claimant(), false, left);

    int number = delivered++;
    firstTakings.put(number, takings.size());
    long firstDebt = inventory.firstDebt();
    BigDecimal owed = inventory.owed();
    List<Piece> received = inventory.receive(came);
    inventory.cover();
    Charge receipt =
        Withdrawal.receipt(inventory, received, firstDebt, owed.subtract(inventory.owed()));
    deliveries.put(entry.claimant(), new Delivery(receipt, number));
  }

  /** Gives back what a delivery took, and returns the rest of its cancel. */
  Withdrawal withdrawal(String request, long time) {
    giveBack(request, false, twin.line(Piece.sum(twin.piecesOf(request, false))), time);
    Delivery delivery = deliveries.get(request);
    if (delivery == null) {
      return new Withdrawal(inventory, twin, Sales.UNKNOWN, request, twin.line(ZERO), time);
    }
    Map.Entry<Integer, Integer> first = requireNonNull(firstTakings.floorEntry(delivery.number));
    // It may take the free units of a later delivery, whose cancel must then find its sales.
    if (delivery.receipt.amount().signum() > 0) {
      firstTakings.tailMap(delivery.number, false).clear();
    }
    Sales sales = new TwinSales(twin, takings, first.getValue(), lostToExpiry);
    return new Withdrawal(inventory, twin, sales, request, delivery.receipt, time);
  }

  private void changeLot(Event.Movement movement, Operation operation) {
    for (Piece piece : movement.units(ZERO)) {
      LotInfo recorded = requireNonNull(piece.lot());
      if (recorded.name() != null) {
        LotInfo lot = shelf.lot(recorded.key());
        shelf.change(
            operation == Operation.SET_DEADLINE
                ? lot.until(recorded.deadline())
                : lot.pausing(operation == Operation.PAUSE));
      }
    }
  }
}
