package dev.headroom.internal.recount;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Operation;
import dev.headroom.Units;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Entry;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.stock.Piece;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One thing that has happened to an item. */
sealed interface Event {
  /** Returns its transaction's first position in the history, plus the entries before it. */
  long position();

  long time();

  /** An entry of the history. */
  record Movement(long position, long time, Entry entry) implements Event {
    /** Returns the signed units of lots, with the undated rest of this amount. */
    List<Piece> units(BigDecimal all) {
      List<Piece> units = new ArrayList<>();
      for (Units lot : entry.trace().lots()) {
        long deadline = lot.expiresAt().map(Micros::of).orElse(Micros.NEVER);
        units.add(new Piece(LotInfo.of(lot.lotName().orElse(null), deadline), lot.amount()));
      }
      BigDecimal undated = all.subtract(Piece.sum(units));
      if (undated.signum() != 0) {
        units.add(new Piece(LotInfo.of(null, LotInfo.UNDATED), undated));
      }
      if (entry.detail() instanceof Entry.OfLots lots) {
        units.sort(Comparator.comparingInt(piece -> lots.arrivals().indexOf(piece.key())));
      }
      return units;
    }

    /** Returns the lots of which units left the item or a claim after their deadline. */
    Stream<LotInfo> expired() {
      return units(ZERO).stream()
          .filter(piece -> piece.amount().signum() < 0)
          .map(piece -> requireNonNull(piece.lot()))
          .filter(lot -> lot.deadline() <= time);
    }

    /** Returns the signed units that its own request has gained. A transfer gains what it takes. */
    List<Piece> claimed() {
      if (entry.operation() == Operation.TRANSFER) {
        return Piece.negated(units(entry.limitChange())).stream()
            .filter(piece -> piece.amount().signum() > 0)
            .toList();
      }
      return changesAClaim() ? units(entry.usedChange().subtract(entry.trace().owed())) : List.of();
    }

    Map<String, BigDecimal> namedLots() {
      return entry.detail() instanceof Entry.OfLots asked ? asked.lots() : Map.of();
    }

    /** An adjust can swap lots and leave the amount as it was. */
    boolean changesAClaim() {
      return entry.usedChange().signum() != 0 || (entry.isOfHolds() && !entry.claimant().isEmpty());
    }

    boolean cancelsDelivery() {
      return entry.operation() == Operation.CANCEL && !changesAClaim();
    }
  }

  /**
   * Held units become sold, by a capture or a confirm, or on their way to being cancelled. The
   * history has no entry for that.
   *
   * @param isPlaced false for a confirm that did not lock the item, whose position is an estimate
   * @param units by lot, with all that is owed as one
   * @param namedLots what a capture asked for by name
   */
  record Sale(
      long position,
      long time,
      boolean isPlaced,
      String hold,
      List<Part> units,
      Map<String, BigDecimal> namedLots)
      implements Event {}
}
