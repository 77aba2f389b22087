package dev.headroom.internal.plan;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Reason;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Verdict;
import dev.headroom.internal.stock.Piece;
import dev.headroom.internal.stock.Shelf;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what an item has room for, and why a call does not fit. It changes nothing. */
public final class StockChecks {
  private final StockAccount item;
  private final Shelf shelf;

  StockChecks(StockAccount item) {
    this.item = item;
    shelf = item.inventory().shelf();
  }

  BigDecimal roomFor(@Nullable String name, Charge taken, boolean withBackorders) {
    BigDecimal room =
        item.available().add(withBackorders ? ZERO : item.floor.min(ZERO)).subtract(taken.amount());
    if (name != null) {
      LotInfo lot = shelf.find(name);
      BigDecimal free = lot == null || lot.paused() ? ZERO : shelf.free(lot);
      room = room.min(free.subtract(taken.lots().getOrDefault(name, ZERO)));
    }
    return room.max(ZERO);
  }

  @Nullable CounterRejection rejection(ClaimChange change, boolean underTheRule, long now) {
    Charge more = change.more();
    if (more.isZero()) {
      return null;
    }
    CounterRejection unknown = unknownLot(more);
    if (unknown != null || !underTheRule) {
      return unknown;
    }
    if (item.paused) {
      return new CounterRejection(Reason.PAUSED, item.shortfall(more));
    }
    BigDecimal returning = ZERO;
    for (Piece piece : change.pieces()) {
      LotInfo lot = piece.lot();
      if (lot == null || !(lot.paused() || shelf.hasExpired(lot, now))) {
        returning = returning.add(piece.amount());
      }
    }
    boolean fits = more.amount().subtract(returning).compareTo(item.available()) <= 0;
    for (Map.Entry<String, BigDecimal> line : more.lots().entrySet()) {
      if (line.getValue().signum() > 0) {
        LotInfo lot = requireNonNull(shelf.find(line.getKey()));
        if (lot.paused()) {
          return item.rejection(Reason.PAUSED, line.getKey(), line.getValue(), ZERO);
        }
        fits &= line.getValue().compareTo(shelf.free(lot)) <= 0;
      }
    }
    return fits ? null : new CounterRejection(Reason.INSUFFICIENT, item.shortfall(more));
  }

  /** Returns a rejection for the first lot that the line asks for and the item has never had. */
  public @Nullable CounterRejection unknownLot(Charge line) {
    for (Map.Entry<String, BigDecimal> lot : line.lots().entrySet()) {
      if (lot.getValue().signum() > 0 && !item.knows(lot.getKey())) {
        return item.rejection(Reason.UNKNOWN_LOT, lot.getKey(), lot.getValue(), ZERO);
      }
    }
    return null;
  }

  /** Returns the first of these arriving lots whose name it knows with another deadline. */
  public Optional<CounterRejection> otherDeadline(List<Piece> arriving) {
    // All are looked up, so that one read serves them.
    List<CounterRejection> rejections = new ArrayList<>(0);
    for (Piece piece : arriving) {
      LotInfo lot = requireNonNull(piece.lot());
      LotInfo known = lot.name() == null ? null : shelf.find(lot.name());
      if (known != null && known.deadline() != lot.deadline()) {
        rejections.add(item.rejection(Reason.OTHER_DEADLINE, lot.name(), piece.amount(), ZERO));
      }
    }
    return rejections.stream().findFirst();
  }

  /** Returns the shortfall of the first named lot that is short, if any is. */
  Optional<Verdict.Effect> shortLot(Charge wanted) {
    for (Map.Entry<String, BigDecimal> lot : wanted.lots().entrySet()) {
      BigDecimal room = roomFor(lot.getKey(), wanted.of(ZERO), true);
      if (lot.getValue().compareTo(room) > 0) {
        return Optional.of(
            item.rejection(Reason.INSUFFICIENT, lot.getKey(), lot.getValue(), room).shortfall());
      }
    }
    return Optional.empty();
  }
}
