package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Units that leave an item unsold: free ones, then those of the newest holds. The rest it owes. */
public final class Loss {
  private final Inventory inventory;
  private final Holder.All holders;
  private final List<Piece> lost = new ArrayList<>();

  /** What is left to each hold that has lost any. */
  private final NavigableMap<Holder, List<Piece>> hit = new TreeMap<>(Holder.NEWEST_FIRST);

  private BigDecimal beyond = ZERO;

  public Loss(Inventory inventory, Holder.All holders) {
    this.inventory = inventory;
    this.holders = holders;
  }

  /** Takes the named lots of a line, and then the rest of it from any. */
  public void take(Charge line) {
    line.lots().forEach((name, amount) -> ofAnyLot(ofLot(LotInfo.keyOf(name), amount)));
    ofAnyLot(line.ofAnyLot());
  }

  public void ofAnyLot(BigDecimal amount) {
    BigDecimal rest = amount.subtract(Piece.sum(free(lot -> true, amount)));
    beyond = beyond.add(held(piece -> piece.lot() != null, rest));
  }

  /** Returns what the lot does not have. */
  public BigDecimal ofLot(long key, BigDecimal amount) {
    BigDecimal rest = amount.subtract(Piece.sum(free(lot -> lot.key() == key, amount)));
    return held(piece -> piece.key() == key, rest);
  }

  /** Takes only free units, and returns them. */
  @CanIgnoreReturnValue
  List<Piece> free(Predicate<LotInfo> which, BigDecimal amount) {
    List<Piece> taken = inventory.shelf.take(which, amount);
    lost.addAll(taken);
    return taken;
  }

  private BigDecimal held(Predicate<Piece> which, BigDecimal amount) {
    BigDecimal rest = amount;
    List<Holder> all = amount.signum() > 0 ? holders.newestFirst() : List.of();
    for (int i = 0; i < all.size() && rest.signum() > 0; i++) {
      Holder holder = all.get(i);
      List<Piece> has =
          hit.containsKey(holder) ? hit.get(holder) : inventory.piecesOf(holder.claim(), true);
      List<Piece> taken = new ArrayList<>(1);
      rest = Piece.move(has, which, rest, taken);
      if (!taken.isEmpty()) {
        hit.put(holder, has);
        taken.forEach(piece -> inventory.takeAway(holder.id(), piece));
        lost.addAll(taken);
      }
    }
    return rest;
  }

  /** Opens the debts, the oldest hold's first, and returns the units that were lost. */
  public List<Piece> finish() {
    hit.descendingMap()
        .forEach(
            (holder, has) -> {
              BigDecimal missing = holder.claim().amount().subtract(Piece.sum(has));
              has.add(inventory.owe(holder.id(), true, missing));
              holders.amend(holder, Piece.asClaimed(has));
            });
    if (beyond.signum() > 0) {
      inventory.owe("", false, beyond);
    }
    return lost;
  }
}
