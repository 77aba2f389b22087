package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.recount.Takings.Taking;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Sales;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The sales on a {@link Twin} since one of its deliveries.
 *
 * @param from the position of the first taking that counts
 * @param lostToExpiry the keys of the lots of which units have left after their deadline
 */
record TwinSales(Twin twin, Takings takings, int from, Set<Long> lostToExpiry) implements Sales {
  /**
   * Returns how much a sale has bought and kept of what it has got since. The latest units go back
   * first, and a hold sells them last.
   */
  private BigDecimal keptOf(String sale, LotInfo lot) {
    BigDecimal kept = ZERO;
    for (Taking taking : takings.of(sale, from)) {
      kept = kept.add(amountOf(taking.units(), lot)).max(ZERO);
    }
    return kept.signum() == 0
        ? ZERO
        : kept.subtract(amountOf(twin.piecesOf(sale, true), lot)).max(ZERO);
  }

  private static BigDecimal amountOf(List<Piece> pieces, LotInfo lot) {
    BigDecimal sum = ZERO;
    for (Piece piece : pieces) {
      sum = piece.key() == lot.key() ? sum.add(piece.amount()) : sum;
    }
    return sum;
  }

  @Override
  public Optional<Function<String, BigDecimal>> coveredBy(LotInfo lot) {
    return Optional.of(
        sale ->
            takings.of(sale, from).stream()
                .filter(Taking::isCover)
                .map(taking -> amountOf(taking.units(), lot))
                .reduce(BigDecimal::add)
                .map(covered -> covered.min(keptOf(sale, lot)))
                .orElse(ZERO));
  }

  @Override
  public boolean mayHaveLostToExpiry(LotInfo lot) {
    return lostToExpiry.contains(lot.key());
  }

  /** Their debts open oldest first, whichever lots they have lost. */
  @Override
  public List<Piece> takeBack(List<Piece> units, Map<String, List<Piece>> reopened) {
    Map<String, List<Piece>> found = new HashMap<>();
    Set<String> newestFirst = new LinkedHashSet<>();
    List<Piece> rest = new ArrayList<>(units);
    // The latest taker comes first, and those whose older debts were covered come last.
    for (boolean covers : List.of(false, true)) {
      for (int i = takings.size() - 1; i >= from && !rest.isEmpty(); i--) {
        Taking taking = takings.get(i);
        String sale = taking.request();
        if (taking.isGain()
            && taking.isCover() == covers
            && !sale.isEmpty()
            && newestFirst.add(sale)) {
          List<Piece> has = move(rest, sale, reopened.getOrDefault(sale, List.of()));
          if (!has.isEmpty()) {
            found.put(sale, has);
          }
        }
      }
    }
    Deque<String> oldestFirst = new ArrayDeque<>();
    newestFirst.stream().filter(found::containsKey).forEach(oldestFirst::push);
    oldestFirst.forEach(sale -> takeBack(sale, requireNonNull(found.get(sale))));
    return Piece.merged(found.values().stream().flatMap(List::stream).toList());
  }

  /** Removes from the wanted units those that a sale can lose, and returns them. */
  private List<Piece> move(List<Piece> wanted, String sale, List<Piece> reopened) {
    List<Piece> has = new ArrayList<>(0);
    for (Piece piece : List.copyOf(wanted)) {
      LotInfo lot = requireNonNull(piece.lot());
      BigDecimal some = keptOf(sale, lot).subtract(amountOf(reopened, lot));
      if (some.signum() > 0) {
        Piece.move(wanted, piece::isLike, some.min(amountOf(twin.piecesOf(sale, false), lot)), has);
      }
    }
    return has;
  }

  private void takeBack(String sale, List<Piece> units) {
    List<Piece> has = twin.piecesOf(sale, false);
    List<Piece> taken = new ArrayList<>();
    units.forEach(piece -> Piece.move(has, piece::isLike, piece.amount(), taken));
    taken.forEach(piece -> twin.inventory.takeAway(sale, piece));
    has.add(twin.inventory.owe(sale, false, Piece.sum(units)));
    twin.set(sale, false, has);
  }
}
