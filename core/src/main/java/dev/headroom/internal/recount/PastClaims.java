package dev.headroom.internal.recount;

import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The claims on an item at the start of a timeline, found by undoing it. Holds and debts are known
 * in full. A sale's lots are kept with its request, so only those are known that have moved since,
 * or that a refund has left to it.
 */
final class PastClaims {
  /** What one request holds, or what it has bought. */
  record Claimant(String request, boolean held) {
    static Claimant of(Debt debt) {
      return new Claimant(debt.request(), debt.held());
    }
  }

  /** The parts by the key of their lot or, while they are owed, of their debt. */
  final Map<Claimant, List<Part>> then = new HashMap<>();

  /** The lots that sales have now, as far as they are known. */
  final Map<String, List<Part>> soldNow = new HashMap<>();

  PastClaims(Item item, Timeline timeline) {
    for (Holder holder : item.holders().newestFirst()) {
      item.inventory()
          .heldBy(List.of(holder))
          .forEach(piece -> add(new Claimant(holder.id(), true), piece.key(), piece.amount()));
    }
    item.inventory().owing().forEach(debt -> add(Claimant.of(debt), keyOf(debt), debt.owed()));

    timeline.byVersion().descendingMap().values().forEach(this::undo);
    timeline.events.stream()
        .filter(event -> event instanceof Event.Movement movement && movement.cancelsDelivery())
        .forEach(event -> soldNow.remove(((Event.Movement) event).entry().claimant()));
  }

  private static long keyOf(Debt debt) {
    return LotInfo.OWED + debt.number();
  }

  /**
   * Within one transaction, the logged changes have no place among the events. With their losses
   * undone first and their gains last, a sale runs out of a lot only if it still has that lot now.
   */
  private void undo(Timeline.Transaction transaction) {
    for (Debt change : transaction.logged()) {
      add(Claimant.of(change), keyOf(change), change.owed().negate());
      undoLots(change, -1);
    }
    for (int i = transaction.events().size() - 1; i >= 0; i--) {
      undo(transaction.events().get(i));
    }
    transaction.logged().forEach(change -> undoLots(change, 1));
  }

  private void undoLots(Debt change, int sign) {
    change.covers().stream()
        .filter(part -> part.amount().signum() == sign)
        .forEach(part -> add(Claimant.of(change), part.lapsesAt(), part.amount().negate()));
  }

  private void undo(Event event) {
    if (event instanceof Event.Sale sale) {
      for (Part part : sale.units()) {
        if (!LotInfo.isDebt(part.lapsesAt())) {
          add(new Claimant(sale.hold(), true), part.lapsesAt(), part.amount());
          add(new Claimant(sale.hold(), false), part.lapsesAt(), part.amount().negate());
        }
      }
    } else if (event instanceof Event.Movement movement) {
      Entry entry = movement.entry();
      Claimant claimant = new Claimant(entry.claimant(), entry.isOfHolds());
      if (entry.detail() instanceof Entry.OfLots lots) {
        lots.left().forEach(part -> hasAtLeast(claimant, part));
      }
      movement.claimed().forEach(piece -> add(claimant, piece.key(), piece.amount().negate()));
    }
  }

  private void add(Claimant claimant, long key, BigDecimal amount) {
    if (amount.signum() == 0) {
      return;
    }
    if (!claimant.held() && !LotInfo.isDebt(key)) {
      hasAtLeast(claimant, new Part(key, amount.negate()));
    }
    then.merge(claimant, List.of(new Part(key, amount)), Part::plus);
    then.remove(claimant, List.of());
  }

  /** Units of a sale that were not known so far have not moved since, so it still has them. */
  private void hasAtLeast(Claimant sale, Part units) {
    BigDecimal known = Part.at(then.getOrDefault(sale, List.of()), units.lapsesAt());
    if (known.compareTo(units.amount()) < 0) {
      List<Part> unmoved = List.of(new Part(units.lapsesAt(), units.amount().subtract(known)));
      soldNow.merge(sale.request(), unmoved, Part::plus);
      then.merge(sale, unmoved, Part::plus);
    }
  }

  /** Returns the known lots of a sale now. */
  List<Piece> soldTo(String sale, Shelf shelf) {
    return soldNow.getOrDefault(sale, List.of()).stream()
        .map(part -> new Piece(shelf.lot(part.lapsesAt()), part.amount()))
        .sorted(Piece.ORDER)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
