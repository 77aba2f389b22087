package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.headroom.internal.model.LotInfo;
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

/**
 * The sales on a {@link Twin} since one of its deliveries.
 *
 * @param takings what requests have taken since, have got for their debts or, if negative, have
 *     given back, in order
 * @param lostToExpiry the keys of the lots of which units have left after their deadline
 */
record TwinSales(Twin twin, List<Map.Entry<String, List<Piece>>> takings, Set<Long> lostToExpiry)
    implements Sales {
  /** The latest taker comes first, and those whose older debts were covered come last. */
  private Set<String> newestFirst() {
    Set<String> sales = new LinkedHashSet<>();
    for (boolean covers : List.of(false, true)) {
      for (int i = takings.size() - 1; i >= 0; i--) {
        List<Piece> got = takings.get(i).getValue();
        if (got.get(0).amount().signum() > 0 && isCover(got) == covers) {
          sales.add(takings.get(i).getKey());
        }
      }
    }
    sales.remove("");
    return sales;
  }

  /**
   * Returns how much each has bought and kept of what it has got since. The latest units go back
   * first, and a hold sells them last.
   */
  private Map<String, BigDecimal> keptOf(LotInfo lot) {
    Map<String, BigDecimal> kept = new HashMap<>();
    for (Map.Entry<String, List<Piece>> taking : takings) {
      BigDecimal had = kept.getOrDefault(taking.getKey(), ZERO);
      kept.put(taking.getKey(), had.add(amountOf(taking.getValue(), lot)).max(ZERO));
    }
    kept.replaceAll(
        (sale, amount) -> amount.subtract(amountOf(twin.piecesOf(sale, true), lot)).max(ZERO));
    return kept;
  }

  private static boolean isCover(List<Piece> got) {
    Piece first = got.get(0);
    return first.lot() != null && first.debt() != Piece.DIRECT && first.amount().signum() > 0;
  }

  private static BigDecimal amountOf(List<Piece> pieces, LotInfo lot) {
    return Piece.sum(pieces.stream().filter(piece -> piece.key() == lot.key()).toList());
  }

  @Override
  public Optional<Map<String, BigDecimal>> coveredBy(LotInfo lot) {
    Map<String, BigDecimal> kept = keptOf(lot);
    Map<String, BigDecimal> covered =
        takings.stream()
            .filter(taking -> isCover(taking.getValue()))
            .collect(
                toMap(
                    Map.Entry::getKey,
                    taking -> amountOf(taking.getValue(), lot),
                    BigDecimal::add));
    covered.replaceAll((sale, amount) -> amount.min(kept.getOrDefault(sale, ZERO)));
    return Optional.of(covered);
  }

  @Override
  public boolean mayHaveLostToExpiry(LotInfo lot) {
    return lostToExpiry.contains(lot.key());
  }

  /** Their debts open oldest first, whichever lots they have lost. */
  @Override
  public List<Piece> takeBack(List<Piece> units, Map<String, List<Piece>> reopened) {
    Set<String> sales = newestFirst();
    Map<String, List<Piece>> found = new HashMap<>();
    for (Piece wanted : units) {
      LotInfo lot = requireNonNull(wanted.lot());
      Map<String, BigDecimal> kept = keptOf(lot);
      BigDecimal rest = wanted.amount();
      for (String sale : sales) {
        BigDecimal some =
            kept.getOrDefault(sale, ZERO)
                .subtract(amountOf(reopened.getOrDefault(sale, List.of()), lot))
                .min(rest);
        some = some.signum() > 0 ? some.min(amountOf(twin.piecesOf(sale, false), lot)) : ZERO;
        if (some.signum() > 0) {
          found.computeIfAbsent(sale, any -> new ArrayList<>(1)).add(wanted.of(some));
          rest = rest.subtract(some);
        }
      }
    }
    Deque<String> oldestFirst = new ArrayDeque<>();
    sales.stream().filter(found::containsKey).forEach(oldestFirst::push);
    oldestFirst.forEach(sale -> takeBack(sale, requireNonNull(found.get(sale))));
    return Piece.merged(found.values().stream().flatMap(List::stream).toList());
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
