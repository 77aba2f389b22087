package dev.headroom.internal.ops;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.headroom.Reason;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.plan.CounterRejection;
import dev.headroom.internal.plan.StockAccount;
import dev.headroom.internal.stock.Piece;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One item while the moves of a transfer are tried out, in their order, on a copy of its lots. */
final class TransferTrial {
  private final StockAccount item;
  private final BigDecimal safetyStock;
  private final List<Piece> free;

  /** In the order in which the lots first came or left. */
  private final Map<Long, Piece> net = new LinkedHashMap<>();

  private final Map<Long, LotInfo> lots = new HashMap<>();
  private BigDecimal owed;
  private long arrivals;
  private @Nullable CounterRejection rejection;

  /** How far it is down, the most that it was, and how far it may be. */
  private BigDecimal down = ZERO;

  private BigDecimal mostDown = ZERO;
  private final BigDecimal room;
  private BigDecimal shortBy = ZERO;

  TransferTrial(StockAccount item) {
    this.item = item;
    safetyStock = item.figures().floor().max(ZERO);
    free = item.inventory().shelf().pieces();
    free.forEach(piece -> lots.put(piece.key(), requireNonNull(piece.lot())));
    owed = item.inventory().owed();
    cover();
    room = roomFor(null);
  }

  private static boolean isOnSale(Piece piece) {
    return !requireNonNull(piece.lot()).paused();
  }

  private static Predicate<Piece> isOf(@Nullable String lot) {
    return lot == null
        ? TransferTrial::isOnSale
        : piece -> lot.equals(requireNonNull(piece.lot()).name());
  }

  private BigDecimal roomFor(@Nullable String lot) {
    BigDecimal there = Piece.sum(free.stream().filter(isOf(lot)).toList());
    return there.min((lot == null ? there : Piece.sum(free)).subtract(safetyStock)).max(ZERO);
  }

  /** Returns the units that leave. Undated ones stand in for any that are missing. */
  List<Piece> load(@Nullable String lot, BigDecimal amount) {
    down = down.add(amount);
    mostDown = mostDown.max(down);
    BigDecimal there = roomFor(lot);
    if (amount.signum() > 0 && rejection == null) {
      if (lot == null && item.isPaused(null)) {
        rejection = item.rejection(Reason.PAUSED, null, amount, ZERO);
      } else if (lot != null && amount.compareTo(there) > 0) {
        boolean isKnown = lots.containsKey(LotInfo.keyOf(lot)) || item.knows(lot);
        rejection =
            item.rejection(isKnown ? Reason.INSUFFICIENT : Reason.UNKNOWN_LOT, lot, amount, there);
      }
    }
    shortBy = shortBy.max(amount.subtract(there));

    List<Piece> units = new ArrayList<>();
    BigDecimal missing = Piece.move(free, isOf(lot), amount, units);
    Piece.negated(units).forEach(this::note);
    if (missing.signum() > 0) {
      units.add(new Piece(LotInfo.of(null, LotInfo.UNDATED), missing));
    }
    return units;
  }

  void unload(List<Piece> units) {
    for (Piece piece : units) {
      LotInfo lot = here(requireNonNull(piece.lot()));
      if (lot.deadline() != requireNonNull(piece.lot()).deadline()) {
        rejection = item.rejection(Reason.OTHER_DEADLINE, lot.name(), piece.amount(), ZERO);
      }
      down = down.subtract(piece.amount());
      free.add(new Piece(lot, piece.amount()));
      note(new Piece(lot, piece.amount()));
    }
    free.sort(Comparator.comparing(piece -> requireNonNull(piece.lot()), LotInfo.ORDER));
    cover();
  }

  /** A lot that is new here is younger than all others. */
  private LotInfo here(LotInfo arriving) {
    return lots.computeIfAbsent(
        arriving.key(),
        key -> {
          LotInfo known =
              arriving.name() == null ? null : item.inventory().shelf().find(arriving.name());
          return known != null
              ? known
              : arriving.pausing(false).aged(item.state().lastAge() + ++arrivals);
        });
  }

  private void cover() {
    owed = Piece.move(free, TransferTrial::isOnSale, owed, new ArrayList<>());
  }

  private void note(Piece change) {
    net.merge(change.key(), change, (sum, more) -> sum.of(sum.amount().add(more.amount())));
  }

  Optional<CounterRejection> rejection() {
    return Optional.ofNullable(
        rejection == null && shortBy.signum() > 0
            ? item.rejection(Reason.INSUFFICIENT, null, mostDown.max(room.add(shortBy)), room)
            : rejection);
  }

  /** Returns the signed units that it ends up with. */
  List<Piece> net() {
    return net.values().stream().filter(piece -> piece.amount().signum() != 0).toList();
  }
}
