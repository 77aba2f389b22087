package dev.headroom.internal.stock;

import static java.util.Objects.requireNonNull;

import dev.headroom.internal.format.StockFormat;
import dev.headroom.internal.model.Count;
import dev.headroom.internal.model.LevelMark;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.spi.LedgerRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the counts of one item into losses and surpluses. Each is worked out by lot on the item as
 * it was at the count's moment, which its {@link LevelMark} tells, and then booked on the item as
 * it is.
 */
public final class Counting {
  /** A level that is so many counts old is stale. */
  private static final int MAX_COUNTS_SINCE = 10_000;

  private final Inventory inventory;
  private final Holder.All holders;
  private final LevelMark.Moment now;
  private final long recounts;
  private final BigDecimal expired;
  private final Map<Long, Long> deadlinesThen = new HashMap<>(0);
  private final List<Part> toBook = new ArrayList<>(1);
  private final List<Count> accepted = new ArrayList<>(1);

  /** The last three arguments are as in a mark, of the present. */
  public Counting(
      Inventory inventory,
      Holder.All holders,
      LevelMark.Moment now,
      long recounts,
      BigDecimal expired) {
    this.inventory = inventory;
    this.holders = holders;
    this.now = now;
    this.recounts = recounts;
    this.expired = expired;
  }

  /** Returns a mark for a level that has none. Holds matter only where there are lots. */
  public LevelMark present() {
    Map<Long, BigDecimal> held = new TreeMap<>();
    if (inventory.shelf.latest() > 0) {
      heldPieces(holder -> true)
          .forEach(piece -> held.merge(piece.key(), piece.amount(), BigDecimal::add));
    }
    List<Part> free =
        inventory.shelf.pieces().stream()
            .map(piece -> new Part(piece.key(), piece.amount()))
            .toList();
    return new LevelMark(
        now,
        recounts,
        expired,
        inventory.shelf.latest(),
        free,
        Part.listOf(held),
        inventory.owed(),
        inventory.firstDebt());
  }

  /**
   * Works out a count, and changes nothing yet. Returns false if it is stale.
   *
   * @param lot null for the whole item
   * @param booked what the level said was on hand
   */
  public boolean accept(
      @Nullable LotInfo lot, LevelMark mark, BigDecimal booked, BigDecimal counted) {
    if (mark.recounts() > recounts || recounts - mark.recounts() > MAX_COUNTS_SINCE) {
      return false;
    }
    long key = lot == null ? Count.WHOLE_ITEM : lot.key();

    List<Optional<LedgerRow>> since =
        LongStream.rangeClosed(mark.recounts() + 1, recounts)
            .mapToObj(number -> inventory.rows.get(StockFormat.countKey(inventory.item, number)))
            .toList();
    // An import and a repair leave no such row, and retention removes it.
    if (since.contains(Optional.empty())) {
      return false;
    }
    List<Count> others =
        since.stream().flatMap(row -> StockFormat.counts(row.orElseThrow()).stream()).toList();
    deadlinesThen.clear();
    others.stream()
        .filter(other -> other.deadlineWas() != 0)
        .forEach(other -> deadlinesThen.putIfAbsent(other.lot(), other.deadlineWas()));
    List<Piece> free = pieces(mark.free());
    List<Piece> held = pieces(mark.held());
    BigDecimal onHand = booked;
    BigDecimal owed = mark.owed();
    for (Count other : others.stream().filter(count -> count.overlaps(key)).toList()) {
      int order = other.moment().compareTo(mark.moment());
      if (order > 0 || (order == 0 && !other.change().isEmpty())) {
        return false;
      }
      onHand = onHand.add(Part.sum(other.change()));
      owed = replay(other.change(), free, held, owed);
    }
    if (lot != null) {
      free.removeIf(piece -> piece.key() != key);
      held.removeIf(piece -> piece.key() != key);
      onHand = Piece.sum(free).add(Piece.sum(held));
    }

    BigDecimal difference = counted.subtract(onHand);
    List<Part> change = List.of();
    if (difference.signum() != 0 && mark.expired().compareTo(expired) != 0) {
      return false;
    } else if (difference.signum() < 0) {
      change = loss(difference.negate(), free, held, mark.moment());
    } else if (difference.signum() > 0) {
      LotInfo target = lot != null ? asThen(key) : lotForSurplus(mark, free, held);
      if (target.deadline() > mark.moment().at()) {
        change = List.of(new Part(target.key(), difference));
      }
    }
    List<Part> booking =
        lot == null && difference.signum() > 0
            ? surplusNow(change, owed, mark.firstDebt())
            : change;
    long lapsedBy = inventory.shelf.lapsedBy(now.at());
    if (booking.stream()
        .anyMatch(
            part ->
                part.amount().signum() > 0
                    && inventory.shelf.lot(part.lapsesAt()).deadline() <= lapsedBy)) {
      return false;
    }
    accepted.add(new Count(key, mark.moment(), change, 0));
    toBook.addAll(booking);
    return true;
  }

  /** What would have covered debts then stands for the units that have covered them since. */
  private List<Part> surplusNow(List<Part> surplus, BigDecimal owedThen, long firstDebtThen) {
    BigDecimal covering = Part.sum(surplus).min(owedThen).subtract(inventory.owed());
    List<Part> lots = surplus;
    for (Piece cover :
        inventory.debts.covers(firstDebtThen, any -> true, covering, inventory.shelf)) {
      lots = Part.plus(lots, List.of(new Part(surplus.get(0).lapsesAt(), cover.amount().negate())));
      lots = Part.plus(lots, List.of(new Part(cover.key(), cover.amount())));
    }
    return lots;
  }

  /** Takes a loss or a surplus that is already known by lot. */
  public void accept(List<Part> change) {
    toBook.addAll(change);
  }

  private LotInfo asThen(long key) {
    LotInfo lot = inventory.shelf.lot(key);
    return lot.until(deadlinesThen.getOrDefault(key, lot.deadline()));
  }

  private List<Piece> pieces(List<Part> parts) {
    return parts.stream()
        .map(part -> new Piece(asThen(part.lapsesAt()), part.amount()))
        .sorted(Piece.ORDER)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /**
   * Books an older count on a later moment's units, as {@link #apply} does on the present ones.
   * Returns what is owed afterwards.
   */
  private BigDecimal replay(
      List<Part> change, List<Piece> free, List<Piece> held, BigDecimal owedBefore) {
    BigDecimal owed = owedBefore;
    List<Piece> gone = new ArrayList<>();
    for (Part part : change) {
      if (part.amount().signum() > 0) {
        List<Piece> found = pieces(List.of(part));
        owed = Piece.move(found, any -> true, owed, gone);
        free.addAll(found);
        free.sort(Piece.ORDER);
      } else {
        Predicate<Piece> same = piece -> piece.key() == part.lapsesAt();
        BigDecimal rest = Piece.move(free, same, part.amount().negate(), gone);
        rest = Piece.move(held, same, rest, gone);
        rest = Piece.move(free, piece -> isAfter(requireNonNull(piece.lot()), part), rest, gone);
        rest = Piece.move(free, any -> true, rest, gone);
        Piece.move(held, any -> true, rest, gone);
        owed = owed.add(rest);
      }
    }
    return owed;
  }

  private boolean isAfter(LotInfo lot, Part part) {
    return part.lapsesAt() != LotInfo.OWED
        && LotInfo.ORDER.compare(lot, inventory.shelf.lot(part.lapsesAt())) > 0;
  }

  private LotInfo lotForSurplus(LevelMark mark, List<Piece> free, List<Piece> held) {
    long latest = mark.latest();
    for (Piece piece : Stream.concat(free.stream(), held.stream()).toList()) {
      latest = Math.max(latest, requireNonNull(piece.lot()).deadline());
    }
    return inventory.shelf.lot(latest > mark.moment().at() ? latest : LotInfo.UNDATED);
  }

  /** Returns the negative parts of a loss, with what no lot had as owed. */
  private List<Part> loss(
      BigDecimal amount, List<Piece> free, List<Piece> held, LevelMark.Moment moment) {
    List<Piece> lost = new ArrayList<>();
    BigDecimal rest = Piece.move(free, any -> true, amount, lost);
    if (rest.signum() > 0) {
      rest = Piece.move(inOrderOfLoss(held, moment), any -> true, rest, lost);
    }
    Map<Long, BigDecimal> sums = new TreeMap<>(Map.of(LotInfo.OWED, rest));
    lost.forEach(piece -> sums.merge(piece.key(), piece.amount(), BigDecimal::add));
    return Part.negated(Part.listOf(sums));
  }

  /** Once the holds of that moment have changed, nothing tells which of them had which lot. */
  private List<Piece> inOrderOfLoss(List<Piece> held, LevelMark.Moment moment) {
    if (held.size() > 1) {
      List<Piece> still =
          heldPieces(
              holder ->
                  holder.row().placedAt() <= moment.at()
                      && LedgerRow.OfHistory.versionAt(holder.row().placedPage())
                          <= moment.version());
      if (Piece.byLot(still).equals(Piece.byLot(held))
          && Piece.sum(still).compareTo(Piece.sum(held)) == 0) {
        return still;
      }
    }
    return held;
  }

  private List<Piece> heldPieces(Predicate<Holder> which) {
    return inventory
        .heldBy(holders.newestFirst().stream().filter(which).toList())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Returns what the accepted counts add to the item. */
  public BigDecimal change() {
    return Part.sum(toBook);
  }

  /** Returns the moment of the newest of them. */
  public long at() {
    return accepted.stream().mapToLong(count -> count.moment().at()).max().orElseThrow();
  }

  /**
   * Books the accepted counts, and returns the signed units. What a lot no longer has is taken from
   * the lots after it, as the sales since would have taken it.
   */
  public List<Piece> apply() {
    List<Piece> units = new ArrayList<>();
    List<Part> missing = new ArrayList<>();
    Loss loss = new Loss(inventory, holders);
    for (Part part : toBook) {
      long key = part.lapsesAt();
      BigDecimal amount = part.amount().abs();
      if (part.amount().signum() > 0) {
        units.addAll(inventory.receive(pieces(List.of(part))));
      } else {
        missing.add(new Part(key, key == LotInfo.OWED ? amount : loss.ofLot(key, amount)));
      }
    }
    missing.forEach(part -> loss.ofAnyLot(loss.free(lot -> isAfter(lot, part), part.amount())));
    units.addAll(Piece.negated(loss.finish()));
    return units;
  }

  /** Notes that a lot is about to get another deadline. */
  public void moveDeadline(LotInfo lot) {
    accepted.add(new Count(lot.key(), now, List.of(), lot.deadline()));
    remember();
  }

  /** Keeps the counts for those that are handed in later. */
  public void remember() {
    inventory.rows.put(
        StockFormat.countKey(inventory.item, recounts + 1), StockFormat.encodeCounts(accepted));
  }
}
