package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;

import dev.headroom.internal.model.Charge;
import dev.headroom.internal.stock.Piece;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses which pieces of a claim on stock a step keeps, and which it gives up. */
final class StockClaims {
  private StockClaims() {}

  /** As {@link Account#towards}. It uses the list of the claim's pieces up. */
  static ClaimChange towards(List<Piece> pieces, Charge stood, Charge wanted) {
    List<Piece> kept = new ArrayList<>();
    Charge missing = Piece.move(pieces, wanted, kept);
    return new ClaimChange(
        Piece.claim(stood, kept).naming(wanted.lots()),
        Piece.claim(stood, pieces),
        pieces,
        missing);
  }

  /** As {@link Account#portion}. It uses the list of the claim's pieces up. */
  static @Nullable ClaimChange portion(
      List<Piece> pieces, Charge stood, Charge line, boolean last) {
    if (last) {
      Collections.reverse(pieces);
    }
    List<Piece> picked = new ArrayList<>();
    if (!Piece.move(pieces, line, picked).isZero()) {
      return null;
    }
    Map<String, BigDecimal> stillNamed = new TreeMap<>(stood.lots());
    stillNamed.replaceAll(
        (name, amount) ->
            amount.min(Piece.sum(pieces.stream().filter(piece -> piece.isOf(name)).toList())));
    return new ClaimChange(
        Piece.claim(stood, pieces).naming(stillNamed),
        Piece.claim(stood, picked),
        picked,
        stood.of(ZERO));
  }
}
