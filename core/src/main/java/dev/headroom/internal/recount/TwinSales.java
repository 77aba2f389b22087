package dev.headroom.internal.recount;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Sales;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The sales on a {@link Twin} since one of its deliveries.
 *
 * @param takings what requests have taken since, or have got for their debts, in order
 * @param lostToExpiry the keys of the lots of which units have left after their deadline
 */
record TwinSales(Twin twin, List<Map.Entry<String, List<Piece>>> takings, Set<Long> lostToExpiry)
    implements Sales {
  /**
   * Returns what each has got since. The latest taker comes first, and those whose older debts were
   * covered come last.
   */
  private Map<String, List<Piece>> newestFirst() {
    Map<String, List<Piece>> sales = new LinkedHashMap<>();
    for (boolean covers : List.of(false, true)) {
      for (int i = takings.size() - 1; i >= 0; i--) {
        List<Piece> got = takings.get(i).getValue();
        if (isCover(got) == covers) {
          sales.computeIfAbsent(takings.get(i).getKey(), sale -> new ArrayList<>()).addAll(got);
        }
      }
    }
    sales.remove("");
    return sales;
  }

  private static boolean isCover(List<Piece> got) {
    return got.get(0).lot() != null && got.get(0).debt() != Piece.DIRECT;
  }

  private static BigDecimal amountOf(List<Piece> pieces, LotInfo lot) {
    return Piece.sum(pieces.stream().filter(piece -> piece.key() == lot.key()).toList());
  }

  @Override
  public Optional<Map<String, BigDecimal>> coveredBy(LotInfo lot) {
    return Optional.of(
        takings.stream()
            .filter(taking -> isCover(taking.getValue()))
            .collect(
                toMap(
                    Map.Entry::getKey,
                    taking -> amountOf(taking.getValue(), lot),
                    BigDecimal::add)));
  }

  @Override
  public boolean mayHaveLostToExpiry(LotInfo lot) {
    return lostToExpiry.contains(lot.key());
  }

  /** Their debts open oldest first, whichever lots they have lost. */
  @Override
  public List<Piece> takeBack(List<Piece> units, Map<String, List<Piece>> reopened) {
    List<Piece> wanted = new ArrayList<>(units);
    Deque<Map.Entry<String, Piece>> found = new ArrayDeque<>();
    newestFirst()
        .forEach(
            (sale, got) -> {
              got.addAll(Piece.negated(reopened.getOrDefault(sale, List.of())));
              for (Piece lot : List.copyOf(wanted)) {
                BigDecimal has =
                    amountOf(got, requireNonNull(lot.lot()))
                        .min(amountOf(twin.piecesOf(sale, false), requireNonNull(lot.lot())));
                List<Piece> some = new ArrayList<>(1);
                Piece.move(wanted, lot::isLike, has, some);
                some.forEach(piece -> found.push(Map.entry(sale, piece)));
              }
            });
    found.forEach(sale -> takeBack(sale.getKey(), sale.getValue()));
    return Piece.merged(found.stream().map(Map.Entry::getValue).toList());
  }

  private void takeBack(String sale, Piece units) {
    List<Piece> has = twin.piecesOf(sale, false);
    List<Piece> taken = new ArrayList<>();
    Piece.move(has, units::isLike, units.amount(), taken);
    taken.forEach(piece -> twin.inventory.takeAway(sale, piece));
    has.add(twin.inventory.owe(sale, false, units.amount()));
    twin.set(sale, false, has);
  }
}
