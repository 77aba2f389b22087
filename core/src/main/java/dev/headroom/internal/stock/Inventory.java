package dev.headroom.internal.stock;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.headroom.internal.Micros;
import dev.headroom.internal.model.Charge;
import dev.headroom.internal.model.Debt;
import dev.headroom.internal.model.Details;
import dev.headroom.internal.model.LotInfo;
import dev.headroom.internal.model.Part;
import dev.headroom.internal.model.State;
import dev.headroom.spi.CounterId;
import dev.headroom.spi.HoldRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves one item's units between its shelf and the claims on it. */
public final class Inventory {
  final CounterId item;
  final SideRows rows;
  final Shelf shelf;
  final Debts debts;
  private final ChangeLog log;
  private final StandIns standIns;
  private final Map<Long, BigDecimal> heldChanges = new TreeMap<>();
  private final Map<Long, Set<String>> takers = new HashMap<>(0);

  private BiConsumer<String, Piece> coverListener = (request, units) -> {};

  /** What the row's figures lack and no debt explains, as after a change by hand. */
  private BigDecimal deficit = ZERO;

  /** The spare stock is what is neither sold nor held, less what is owed. */
  public Inventory(CounterId item, Details stored, BigDecimal spare, SideRows rows) {
    this.item = item;
    this.rows = rows;
    log = new ChangeLog(item, stored.state().changeRows(), rows);
    standIns = new StandIns(this, stored.state().hasStandIns());
    shelf = new Shelf(item, stored, rows, log);
    debts = new Debts(item, stored, rows);
    rebase(List.of(), spare);
  }

  /** Adds signed parts to the lots, and makes the undated stock whatever the figures leave. */
  public void rebase(List<Part> parts, BigDecimal spare) {
    parts.forEach(part -> shelf.add(shelf.lot(part.lapsesAt()), part.amount()));
    LotInfo undated = shelf.lot(LotInfo.UNDATED);
    BigDecimal had = shelf.free(undated);
    BigDecimal left = spare.add(debts.owed()).subtract(shelf.sum()).add(had);
    shelf.add(undated, left.max(ZERO).subtract(had));
    deficit = left.negate().max(ZERO);
  }

  public Shelf shelf() {
    return shelf;
  }

  public CounterId item() {
    return item;
  }

  public StandIns standIns() {
    return standIns;
  }

  /** Returns whether it has ever had a lot with a name or a deadline. */
  public boolean hasLots() {
    return shelf.latest() > 0
        || shelf.lastAge() > 0
        || shelf.lapsedAt() > 0
        || shelf.nextDeadline() != Micros.NEVER;
  }

  public boolean isPlain() {
    return !hasLots() && owed().signum() == 0;
  }

  /** Returns what is free, less what is owed. */
  public BigDecimal spare() {
    return shelf.sum().subtract(owed());
  }

  /** Reads the debts of which something is still owed, the oldest first. */
  public List<Debt> owing() {
    return debts.owing();
  }

  public BigDecimal owed() {
    return debts.owed().add(deficit);
  }

  /** Returns the number of the debt that the next delivery would cover first. */
  public long firstDebt() {
    return debts.first();
  }

  /** Returns a lot's free and held units, or only the free ones if those are enough. */
  public BigDecimal onHandUpTo(String name, BigDecimal enough, Holder.All holders) {
    LotInfo lot = shelf.find(name);
    BigDecimal free = lot == null ? ZERO : shelf.free(lot);
    return lot == null || free.compareTo(enough) >= 0
        ? free
        : free.add(
            Piece.sum(
                heldBy(holders.newestFirst()).filter(piece -> piece.key() == lot.key()).toList()));
  }

  /** Returns the units that these holds have, without what is owed to them. */
  public Stream<Piece> heldBy(List<Holder> holders) {
    return holders.stream()
        .flatMap(holder -> piecesOf(holder.claim(), true).stream())
        .filter(piece -> piece.lot() != null);
  }

  /** Returns what a claim consists of now, in order. */
  public List<Piece> piecesOf(Charge claim, boolean held) {
    List<Piece> pieces = new ArrayList<>(claim.parts().size() + 1);
    BigDecimal undated = claim.undated();
    for (Part part : claim.hasDebts() ? debts.asNumberedNow(claim.parts()) : claim.parts()) {
      if (LotInfo.isDebt(part.lapsesAt())) {
        undated =
            undated.add(addShare(part.lapsesAt() - LotInfo.OWED, held, part.amount(), pieces));
      } else {
        pieces.add(new Piece(shelf.lot(part.lapsesAt()), part.amount(), held, Piece.DIRECT));
      }
    }
    if (undated.signum() > 0) {
      pieces.add(new Piece(shelf.lot(LotInfo.UNDATED), undated, held, Piece.DIRECT));
    }
    pieces.sort(Piece.ORDER);
    return pieces;
  }

  /** Adds so much of a debt, from its end. Returns what the debt does not account for. */
  private BigDecimal addShare(long number, boolean held, BigDecimal amount, List<Piece> pieces) {
    Debt debt = debts.find(number, held);
    if (debt == null) {
      return amount;
    }
    List<Piece> all = new ArrayList<>(2);
    debt.covers()
        .forEach(
            part -> all.add(new Piece(shelf.lot(part.lapsesAt()), part.amount(), held, number)));
    if (debt.owed().signum() > 0) {
      all.add(new Piece(null, debt.owed(), held, number));
    }
    all.sort(Piece.ORDER.reversed());
    return Piece.move(all, any -> true, amount, pieces);
  }

  /** Takes named lots as far as they go, then any that are on sale. The rest is owed. */
  public List<Piece> take(String request, boolean held, Charge more) {
    List<Piece> free = new ArrayList<>(1);
    more.lots()
        .forEach((name, amount) -> free.addAll(shelf.take(lot -> name.equals(lot.name()), amount)));
    BigDecimal rest = more.amount().subtract(Piece.sum(free));
    free.addAll(shelf.take(lot -> !lot.paused(), rest));

    List<Piece> taken = new ArrayList<>(free.size());
    BigDecimal missing = more.amount();
    for (Piece piece : free) {
      taken.add(new Piece(piece.lot(), piece.amount(), held, Piece.DIRECT));
      missing = missing.subtract(piece.amount());
      noteClaim(request, held, piece);
    }
    if (missing.signum() > 0) {
      taken.add(owe(request, held, missing));
    }
    return taken;
  }

  /** Opens a debt at the end of the queue. */
  @CanIgnoreReturnValue
  public Piece owe(String request, boolean held, BigDecimal amount) {
    noteHeld(held, LotInfo.OWED, amount);
    Piece owing = debts.open(request, held, amount);
    log.add(request, owing);
    return owing;
  }

  /** Adds a piece to a request's claim, where no entry of the history shows that. */
  Piece give(String request, boolean held, Piece piece) {
    if (piece.lot() == null) {
      return owe(request, held, piece.amount());
    }
    Piece units = new Piece(piece.lot(), piece.amount(), held, Piece.DIRECT);
    log.add(request, units);
    return units;
  }

  /** Moves a debt to the end of the queue, and returns its new number. */
  @CanIgnoreReturnValue
  public long moveToEnd(long number) {
    long newNumber = debts.next();
    for (Debt share : debts.moveToEnd(number)) {
      log.add(share.request(), new Piece(null, share.owed().negate(), share.held(), number));
      log.add(share.request(), new Piece(null, share.owed(), share.held(), newNumber));
    }
    return newNumber;
  }

  /**
   * Takes a sale's piece out of its debt. What is owed becomes a debt of its own at the same place
   * in the queue.
   */
  Piece detach(String sale, Piece piece) {
    if (piece.lot() != null) {
      debts.remove(piece);
      noteClaim(sale, false, piece);
      return new Piece(piece.lot(), piece.amount());
    }
    takeAway(sale, piece);
    List<Long> behind =
        owing().stream().map(Debt::number).filter(each -> each >= piece.debt()).distinct().toList();
    Piece own = owe(sale, false, piece.amount());
    behind.forEach(this::moveToEnd);
    return own;
  }

  /** Returns those of the pieces that are gone, since their lots have expired by then. */
  public List<Piece> giveBack(String request, List<Piece> pieces, long time) {
    List<Piece> gone = new ArrayList<>(0);
    for (Piece piece : pieces) {
      LotInfo lot = piece.lot();
      if (lot == null) {
        takeAway(request, piece);
      } else {
        unclaim(piece);
        if (shelf.hasExpired(lot, time)) {
          gone.add(piece);
        } else {
          shelf.add(lot, piece.amount());
        }
      }
    }
    return gone;
  }

  /** Takes a piece out of a request's claim, where no entry of the history shows that. */
  public void takeAway(String request, Piece piece) {
    unclaim(piece);
    log.add(request, piece.negated());
  }

  private void unclaim(Piece piece) {
    debts.remove(piece);
    noteHeld(piece.held(), piece.key(), piece.amount().negate());
  }

  /** Notes that held pieces are sold. The closed rows of their hold tell earlier levels of that. */
  public void sell(String request, List<Piece> pieces) {
    for (Piece piece : pieces) {
      debts.sell(piece);
      if (piece.lot() == null) {
        log.add(request, piece.negated());
        log.add(request, new Piece(null, piece.amount(), false, piece.debt()));
      }
    }
  }

  /** Adds and removes free units. Returns them with their lots as they are here. */
  public List<Piece> receive(List<Piece> signed) {
    List<Piece> here = new ArrayList<>(signed.size());
    for (Piece piece : signed) {
      LotInfo lot = requireNonNull(piece.lot());
      if (piece.amount().signum() > 0) {
        lot = shelf.receive(lot, piece.amount());
      } else {
        lot = shelf.lot(lot.key());
        shelf.add(lot, piece.amount());
      }
      here.add(new Piece(lot, piece.amount()));
    }
    return here;
  }

  /** Lets whatever is free and on sale cover what is owed. */
  public void cover() {
    if (deficit.signum() > 0) {
      deficit = deficit.subtract(Piece.sum(shelf.take(lot -> !lot.paused(), deficit)));
    }
    if (debts.owed().signum() > 0 && shelf.sum().compareTo(shelf.paused()) > 0) {
      debts.cover(shelf.take(lot -> !lot.paused(), debts.owed()), this::noteCover);
    }
  }

  /** Tells the listener from now on which request gets which units for a debt. */
  public void onCover(BiConsumer<String, Piece> listener) {
    coverListener = listener;
  }

  /** Covers one debt, out of turn, with units that are not on the shelf. */
  public void cover(Piece owing, Piece units) {
    noteCover(debts.cover(owing, units), units);
  }

  /** Makes units that have covered a sale's debt owed again. */
  void reopen(Piece cover) {
    logCover(debts.reopen(cover), cover.negated());
  }

  private void noteCover(Debt debt, Piece units) {
    noteHeld(debt.held(), LotInfo.OWED, units.amount().negate());
    noteClaim(debt.request(), debt.held(), units);
    logCover(debt, units);
    coverListener.accept(
        debt.request(), new Piece(units.lot(), units.amount(), debt.held(), debt.number()));
  }

  private void logCover(Debt debt, Piece units) {
    log.add(
        new Debt(debt.number(), debt.held(), debt.request(), ZERO, List.of())
            .covered(units.key(), units.amount()));
  }

  private void noteClaim(String request, boolean held, Piece piece) {
    noteHeld(held, piece.key(), piece.amount());
    if (LotInfo.isNamed(piece.key()) && !request.isEmpty()) {
      takers.computeIfAbsent(piece.key(), key -> new LinkedHashSet<>()).add(request);
    }
  }

  private void noteHeld(boolean held, long key, BigDecimal amount) {
    if (held && key != LotInfo.UNDATED) {
      heldChanges.merge(key, amount, BigDecimal::add);
    }
  }

  /** Returns what has changed of the held units since the last call, as {@link #heldByLot}. */
  public List<Part> drainHeldChanges() {
    List<Part> drained = heldChanges.isEmpty() ? List.of() : Part.listOf(heldChanges);
    heldChanges.clear();
    return drained;
  }

  /** Returns what these rows of all its holds have, as {@link Piece#byLot} does. */
  public List<Part> heldByLot(List<HoldRow.Sum> holds) {
    Map<Long, BigDecimal> held = new TreeMap<>();
    for (HoldRow.Sum sum : holds) {
      long key = LotInfo.isDebt(sum.lapsesAt()) ? LotInfo.OWED : sum.lapsesAt();
      held.merge(key, sum.open(), BigDecimal::add);
    }
    for (Part cover : debts.heldCovers()) {
      held.merge(cover.lapsesAt(), cover.amount(), BigDecimal::add);
      held.merge(LotInfo.OWED, cover.amount().negate(), BigDecimal::add);
    }
    held.remove(LotInfo.UNDATED);
    return Part.listOf(held);
  }

  /** Works out again what has covered the debts to these holds, if the row has lost that. */
  public void restoreHeldCovers(List<Holder> holders) {
    Map<Long, BigDecimal> covers = new TreeMap<>();
    heldBy(holders)
        .filter(piece -> piece.debt() != Piece.DIRECT)
        .forEach(piece -> covers.merge(piece.key(), piece.amount(), BigDecimal::add));
    debts.restoreHeldCovers(Part.listOf(covers));
  }

  /** Returns the requests that have got units of each named lot. */
  public Map<Long, Set<String>> takers() {
    return takers;
  }

  /** Passes the changed pages of debts, and the log, to the side rows. */
  public void write() {
    debts.write();
    log.write();
  }

  public State state(boolean paused) {
    return new State(
        paused,
        shelf.latest(),
        shelf.lastAge(),
        shelf.lot(LotInfo.UNDATED).age(),
        debts.first(),
        debts.next(),
        debts.owed(),
        log.written(),
        standIns.exist());
  }

  public Details details(Details.@Nullable Unswept unswept) {
    return new Details(
        shelf.parts(),
        shelf.lapsedAt(),
        Map.of(),
        null,
        State.NONE,
        List.of(),
        new Details.OfStock(shelf.storedLots(), debts.heldCovers(), unswept));
  }
}
