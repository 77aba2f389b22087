package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The cancel of a restock or a transfer on one item, worked out before anything changes. What came
 * is a loss of those lots, and what left returns to its lots.
 */
public final class Withdrawal {
  private final Inventory inventory;
  private final Holder.All holders;
  private final Sales sales;
  private final String request;
  private final long now;
  private final List<Piece> came;
  private final List<Piece> left;
  private final List<Piece> covers = new ArrayList<>();

  /** The units that are neither free nor cover a debt: sold, moved on or lost. */
  private final List<Piece> missing = new ArrayList<>();

  private BigDecimal free = ZERO;
  private boolean isBlocked;

  /**
   * Looks for the units.
   *
   * @param receipt as {@link #receipt} gave it
   */
  public Withdrawal(
      Inventory inventory,
      Holder.All holders,
      Sales sales,
      String request,
      Charge receipt,
      long now) {
    this.inventory = inventory;
    this.holders = holders;
    this.sales = sales;
    this.request = request;
    this.now = now;
    List<Part> lots = new ArrayList<>(receipt.parts());
    List<Part> covered =
        lots.stream()
            .filter(part -> LotInfo.isDebt(part.lapsesAt()) && part.amount().signum() > 0)
            .toList();
    lots.removeAll(covered);
    BigDecimal undated = receipt.amount().subtract(Part.sum(lots));
    came = side(lots, undated);
    left = side(Part.negated(lots), undated.negate());
    long first = covered.isEmpty() ? LotInfo.OWED : covered.get(0).lapsesAt();
    List<Piece> byKey = byKey(came);
    came.forEach(
        piece ->
            find(piece, first - LotInfo.OWED, Part.at(covered, first + 1 + byKey.indexOf(piece))));
    isBlocked |=
        free.add(Piece.sum(missing)).compareTo(inventory.shelf.sum().add(Piece.sum(left))) > 0
            && isHeld(any -> true);
  }

  /**
   * Returns what a restock or a transfer keeps for its cancel, once it has covered so much: its
   * signed lots, and then parts with the keys of debts. The first of those names the first debt
   * that it covered. The next keys stand for the lots that it brought, in order, with what each has
   * covered.
   */
  public static Charge receipt(
      Inventory inventory, List<Piece> units, long firstDebt, BigDecimal covered) {
    Map<Long, BigDecimal> covers = new TreeMap<>();
    if (covered.signum() > 0) {
      covers.put(LotInfo.OWED + firstDebt, covered);
      for (Piece piece : byKey(units)) {
        LotInfo lot = inventory.shelf.lot(piece.key());
        BigDecimal some = piece.amount().subtract(inventory.shelf.free(lot)).max(ZERO);
        covers.put(LotInfo.OWED + firstDebt + covers.size(), some);
      }
    }
    return new Charge(inventory.item, Piece.sum(units))
        .with(Part.plus(Piece.byLot(units), Part.listOf(covers)), 0);
  }

  private static List<Piece> byKey(List<Piece> units) {
    return units.stream()
        .filter(piece -> piece.amount().signum() > 0)
        .sorted(Comparator.comparingLong(Piece::key))
        .toList();
  }

  private List<Piece> side(List<Part> lots, BigDecimal undated) {
    List<Part> positive = lots.stream().filter(part -> part.amount().signum() > 0).toList();
    Charge all = new Charge(inventory.item, Part.sum(positive).add(undated.max(ZERO)));
    return inventory.piecesOf(all.with(positive, 0), false);
  }

  /**
   * Debts are reopened by no more than the delivery has covered. Where it is not known which the
   * lot has covered since, those from the delivery's first one on are taken for them.
   */
  private void find(Piece piece, long firstDebt, BigDecimal covered) {
    LotInfo lot = requireNonNull(piece.lot());
    BigDecimal there = inventory.shelf.free(lot).min(piece.amount());
    BigDecimal rest = piece.amount().subtract(there);
    free = free.add(there);
    if (rest.signum() > 0) {
      // What has expired must not be lost again.
      isBlocked |=
          isHeld(held -> held.key() == lot.key())
              || (inventory.shelf.hasExpired(lot, now) && sales.mayHaveLostToExpiry(lot));
      BigDecimal most = rest.min(covered);
      List<Piece> found =
          sales
              .coveredBy(lot)
              .map(since -> covers(0, lot, since, most))
              .orElseGet(() -> covers(firstDebt, lot, any -> most, most));
      covers.addAll(found);
      if (Piece.sum(found).compareTo(rest) < 0) {
        missing.add(piece.of(rest.subtract(Piece.sum(found))));
      }
    }
  }

  /** Leaves out the sales that have stand-ins for the lot. */
  private List<Piece> covers(
      long from, LotInfo lot, Function<String, BigDecimal> ofSale, BigDecimal amount) {
    StandIns standIns = inventory.standIns();
    return inventory.debts.covers(
        from,
        lot,
        sale -> Part.at(standIns.of(sale), lot.key()).signum() < 0 ? ZERO : ofSale.apply(sale),
        amount);
  }

  private boolean isHeld(Predicate<Piece> which) {
    return inventory.heldBy(holders.newestFirst()).anyMatch(which);
  }

  /** Returns how much it takes away. */
  public BigDecimal amount() {
    return Piece.sum(came);
  }

  /** Returns how much of that is still free in its lots. */
  public BigDecimal free() {
    return free;
  }

  /** Returns whether it would touch something held, or a lot that has expired. */
  public boolean isBlocked() {
    return isBlocked;
  }

  /** Returns whether it could come out otherwise if the sales since the delivery were known. */
  public boolean needsSales() {
    return free.compareTo(amount()) < 0;
  }

  /**
   * Reopens the debts that the same cancel reopens on a twin of the item, and gives back what left.
   * Returns the units that return to their lots.
   *
   * @param bySale the twin's {@link #coversBySale}
   * @param firstDebt no older one has been covered since the delivery
   */
  public List<Piece> follow(Map<String, List<Piece>> bySale, long firstDebt) {
    for (Piece lost : Piece.merged(bySale.values().stream().flatMap(List::stream).toList())) {
      Function<String, BigDecimal> ofSale =
          sale ->
              Piece.sum(
                  bySale.getOrDefault(sale, List.of()).stream().filter(lost::isLike).toList());
      covers(firstDebt, inventory.shelf.lot(lost.key()), ofSale, lost.amount())
          .forEach(inventory::reopen);
    }
    return giveBackWhatLeft();
  }

  /** Returns the covers that it takes from the debts to each sale. */
  public Map<String, List<Piece>> coversBySale() {
    return covers.stream()
        .collect(
            Collectors.groupingBy(
                cover -> requireNonNull(inventory.debts.find(cover.debt(), false)).request()));
  }

  private List<Piece> giveBackWhatLeft() {
    Charge nothing = new Charge(inventory.item, ZERO);
    List<Piece> back =
        new ArrayList<>(inventory.standIns().giveUp(request, left, nothing, Map.of()));
    var unused = inventory.giveBack(request, back, now);
    back.removeIf(piece -> piece.lot() == null || isGone(piece));
    return back;
  }

  /**
   * Carries all of it out, and returns the signed units. Only a rerun does this when it is blocked,
   * and then holds lose their units of the lots.
   */
  public List<Piece> apply() {
    Loss loss = new Loss(inventory, holders);
    came.forEach(piece -> loss.free(lot -> lot.key() == piece.key(), piece.amount()));
    Map<String, List<Piece>> reopened = coversBySale();
    covers.forEach(inventory::reopen);
    List<Piece> units = giveBackWhatLeft();
    List<Piece> lost = new ArrayList<>(covers);
    List<Piece> takenBack = sales.takeBack(missing, reopened);
    lost.addAll(takenBack);
    for (Piece piece : missing) {
      BigDecimal sold = Piece.sum(takenBack.stream().filter(piece::isLike).toList());
      loss.ofAnyLot(loss.ofLot(piece.key(), piece.amount().subtract(sold)));
    }
    lost.addAll(loss.finish());
    units.addAll(Piece.negated(lost));
    return units;
  }

  private boolean isGone(Piece piece) {
    return piece.lot() != null && inventory.shelf.hasExpired(piece.lot(), now);
  }

  /** Returns what it adds to the item's limit. */
  public BigDecimal change() {
    List<Piece> back =
        left.isEmpty() || !inventory.standIns().matter()
            ? left
            : inventory.standIns().inPlaceOf(request, left);
    return Piece.sum(back.stream().filter(piece -> !isGone(piece)).toList()).subtract(amount());
  }
}
