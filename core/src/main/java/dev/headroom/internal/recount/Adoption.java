package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes an item like its {@link Twin}: its free units, its holds and its queue of debts. Sales get
 * the twin's lots as {@link StandIns stand-ins}.
 */
final class Adoption {
  private final Inventory inventory;
  private final Shelf shelf;
  private final Holder.All holders;
  private final Twin twin;
  private final PastClaims claims;

  /** The signed units that the item gains. */
  private final List<Piece> units = new ArrayList<>();

  Adoption(Item item, Twin twin, PastClaims claims) {
    inventory = item.inventory();
    shelf = inventory.shelf();
    holders = item.holders();
    this.twin = twin;
    this.claims = claims;
  }

  List<Piece> run() {
    for (LotInfo lot : twin.inventory.shelf().known()) {
      if (lot.age() != shelf.lot(lot.key()).age()) {
        shelf.change(shelf.lot(lot.key()).aged(lot.age()));
      }
    }
    Map<String, List<Piece>> owedToSales = owedToSales(inventory);
    holders
        .newestFirst()
        .forEach(holder -> adoptHold(holder, owedToSales.containsKey(holder.id())));
    for (String sale : twin.sold.keySet()) {
      if (!sale.isEmpty()) {
        adoptSale(sale, owedToSales.getOrDefault(sale, List.of()));
      }
    }
    adoptOwnDebts(
        owedToSales.getOrDefault("", List.of()),
        owedToSales(twin.inventory).getOrDefault("", List.of()));
    adoptQueue();

    List<Piece> free = new ArrayList<>(twin.inventory.shelf().pieces());
    free.addAll(Piece.negated(shelf.pieces()));
    inventory.rebase(Piece.byLot(free), twin.inventory.spare());
    units.addAll(free);
    return Piece.merged(units).stream()
        .map(piece -> new Piece(shelf.lot(piece.key()), piece.amount()))
        .toList();
  }

  private static Map<String, List<Piece>> owedToSales(Inventory inventory) {
    return inventory.owing().stream()
        .filter(debt -> !debt.held())
        .collect(
            Collectors.groupingBy(
                Debt::request,
                Collectors.mapping(
                    debt -> new Piece(null, debt.owed(), false, debt.number()),
                    Collectors.toList())));
  }

  /** Returns what the first list has of each lot, or is owed, beyond the second. */
  private static List<Piece> beyond(List<Piece> some, List<Piece> others) {
    List<Piece> rest = new ArrayList<>(some);
    others.forEach(piece -> Piece.move(rest, piece::isLike, piece.amount(), new ArrayList<>()));
    return rest;
  }

  private static boolean areOwedAlike(List<Piece> some, List<Piece> others) {
    return Piece.owed(some).stream()
        .map(Piece::amount)
        .toList()
        .equals(Piece.owed(others).stream().map(Piece::amount).toList());
  }

  /**
   * Only rows with a debt may differ from their hold's request, so new lots come through one.
   *
   * @param isOwedAsASale whether it has captured a part of what it is owed. The rest then needs a
   *     debt of its own, since others may come between the two
   */
  private void adoptHold(Holder holder, boolean isOwedAsASale) {
    List<Piece> had = inventory.piecesOf(holder.claim(), true);
    List<Piece> has = twin.piecesOf(holder.id(), true);
    List<Piece> gained = Piece.merged(beyond(has, had));
    boolean sharesADebt = isOwedAsASale && !Piece.owed(had).isEmpty();
    if (gained.isEmpty() && areOwedAlike(had, has) && !sharesADebt) {
      return;
    }
    List<Piece> lost = new ArrayList<>(Piece.merged(beyond(had, has)));
    lost.addAll(Piece.owed(had));
    for (Piece piece : lost) {
      List<Piece> taken = new ArrayList<>();
      Piece.move(had, piece::isLike, piece.amount(), taken);
      taken.forEach(each -> inventory.takeAway(holder.id(), each));
    }
    for (Piece piece : gained) {
      had.add(inventory.owe(holder.id(), true, piece.amount()));
      inventory.cover(had.get(had.size() - 1), piece);
    }
    Piece.owed(has).forEach(piece -> had.add(inventory.owe(holder.id(), true, piece.amount())));
    holders.amend(holder, Piece.asClaimed(had));
    units.addAll(gained);
    units.addAll(Piece.negated(lost));
  }

  private void adoptSale(String sale, List<Piece> owed) {
    List<Piece> had = claims.soldTo(sale, shelf);
    had.addAll(owed);
    List<Piece> has = twin.piecesOf(sale, false);
    if (Piece.sum(had).compareTo(Piece.sum(has)) != 0) {
      return;
    }
    List<Piece> gained = beyond(has, had);
    List<Piece> lost = beyond(had, has);
    units.addAll(gained);
    units.addAll(Piece.negated(lost));
    for (Piece owing : Piece.owed(lost)) {
      List<Piece> covers = new ArrayList<>();
      Piece.move(gained, any -> true, owing.amount(), covers);
      covers.forEach(cover -> inventory.cover(owing, cover));
    }
    if (!gained.isEmpty()) {
      inventory.standIns().exchange(sale, Piece.merged(lost), gained);
    }
  }

  private void adoptOwnDebts(List<Piece> had, List<Piece> has) {
    if (!areOwedAlike(had, has)) {
      had.forEach(piece -> inventory.takeAway("", piece));
      has.forEach(piece -> inventory.owe("", false, piece.amount()));
    }
  }

  /** From the first debt that is out of the twin's order, all move to the end of the queue. */
  private void adoptQueue() {
    Map<PastClaims.Claimant, Deque<Debt>> real =
        inventory.owing().stream()
            .collect(
                Collectors.groupingBy(
                    PastClaims.Claimant::of, Collectors.toCollection(ArrayDeque::new)));
    Map<PastClaims.Claimant, BigDecimal> unplaced = new HashMap<>();
    Set<Long> inOrder = new LinkedHashSet<>();
    for (Debt debt : twin.inventory.owing()) {
      PastClaims.Claimant claimant = PastClaims.Claimant.of(debt);
      Deque<Debt> own = real.getOrDefault(claimant, new ArrayDeque<>());
      BigDecimal rest = debt.owed().add(unplaced.getOrDefault(claimant, ZERO));
      while (rest.signum() > 0 && !own.isEmpty()) {
        Debt next = firstOf(own, rest);
        own.remove(next);
        rest = rest.subtract(next.owed());
        inOrder.add(next.number());
      }
      unplaced.put(claimant, rest);
    }
    long last = -1;
    for (long number : inOrder) {
      last = number > last ? number : inventory.moveToEnd(number);
    }
  }

  /** Prefers a debt of this very amount, since a debt can only move as a whole. */
  private static Debt firstOf(Deque<Debt> debts, BigDecimal amount) {
    return debts.stream()
        .filter(debt -> debt.owed().compareTo(amount) == 0)
        .findFirst()
        .orElse(debts.element());
  }
}
