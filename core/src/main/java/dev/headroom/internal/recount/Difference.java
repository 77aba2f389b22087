package dev.headroom.internal.recount;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Holder;
import dev.headroom.internal.stock.Inventory;
import dev.headroom.internal.stock.Loss;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What counts of one moment have found, or missed.
 *
 * @param found the surpluses, each in its lot
 * @param lost the losses by the key of their lot, or by {@link Count#WHOLE_ITEM}
 */
public record Difference(List<Piece> found, List<Part> lost) {
  /** A surplus of an expired lot is left out. */
  static Difference of(List<Count> counts, Inventory inventory, Holder.All holders) {
    Difference all = new Difference(new ArrayList<>(1), new ArrayList<>(1));
    for (Count count : counts) {
      long at = count.moment().at();
      if (count.difference().signum() < 0) {
        all.lost.add(new Part(count.lot(), count.difference().negate()));
      } else if (count.differs()) {
        LotInfo lot =
            count.lot() == Count.WHOLE_ITEM
                ? lotForSurplus(inventory, holders, at)
                : inventory.shelf().lot(count.lot());
        if (lot.deadline() > at) {
          all.found.add(new Piece(lot, count.difference()));
        }
      }
    }
    return all;
  }

  /** Returns the difference that these signed amounts of lots make. */
  public static Difference of(List<Part> parts, Shelf shelf) {
    return new Difference(
        parts.stream()
            .filter(part -> part.amount().signum() > 0)
            .map(part -> new Piece(shelf.lot(part.lapsesAt()), part.amount()))
            .toList(),
        Part.negated(parts.stream().filter(part -> part.amount().signum() < 0).toList()));
  }

  /** A lot that is there has been received, though a row of format 2 does not say so. */
  private static LotInfo lotForSurplus(Inventory inventory, Holder.All holders, long at) {
    Shelf shelf = inventory.shelf();
    long latest =
        Stream.concat(
                shelf.pieces().stream(),
                inventory.heldBy(inventory.hasLots() ? holders.newestFirst() : List.of()))
            .mapToLong(piece -> requireNonNull(piece.lot()).deadline())
            .reduce(shelf.latest(), Math::max);
    return shelf.lot(latest > at ? latest : LotInfo.UNDATED);
  }

  public BigDecimal sum() {
    return Piece.sum(found).subtract(Part.sum(lost));
  }

  /** Books it, and returns the signed units. */
  @CanIgnoreReturnValue
  public List<Piece> book(Inventory inventory, Holder.All holders) {
    List<Piece> units = inventory.receive(found);
    Loss loss = new Loss(inventory, holders);
    for (Part part : lost) {
      loss.ofAnyLot(
          part.lapsesAt() == Count.WHOLE_ITEM
              ? part.amount()
              : loss.ofLot(part.lapsesAt(), part.amount()));
    }
    units.addAll(Piece.negated(loss.finish()));
    return units;
  }
}
